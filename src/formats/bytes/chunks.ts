import type { Chunks, Files, Input, Output, Target } from "../../core/io.js";
import { streamChunks } from "../../core/sources.js";

export function concatBytes(chunks: readonly Uint8Array[]): Uint8Array {
  if (chunks.length === 1) return chunks[0];
  const bytes = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}

export async function* inPieces(chunks: AsyncIterable<Uint8Array>, most: number): AsyncGenerator<Uint8Array> {
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += most) yield chunk.subarray(at, at + most);
  }
}

/** The same input, which says after each chunk what share of it has been read, where its size is known. */
export function reporting(input: Input, onFraction: (fraction?: number) => void): Input {
  async function* counted() {
    let bytes = 0;
    for await (const chunk of input.chunks) {
      yield chunk;
      bytes += chunk.length;
      onFraction(input.size ? Math.min(1, bytes / input.size) : undefined);
    }
  }
  return { ...input, chunks: counted() };
}

/** Reads ahead until the items' sizes reach `wanted`. `all` yields every item, those seen included. */
export async function peek<Item>(
  items: AsyncIterable<Item>,
  wanted: number,
  sizeOf: (item: Item) => number,
): Promise<{ seen: Item[]; all: AsyncIterable<Item> }> {
  const iterator = items[Symbol.asyncIterator]();
  const seen: Item[] = [];
  for (let size = 0; size < wanted;) {
    const next = await iterator.next();
    if (next.done) break;
    seen.push(next.value);
    size += sizeOf(next.value);
  }
  const waiting = seen.toReversed();
  const rest: AsyncIterator<Item> = {
    next: async () => (waiting.length > 0 ? { value: waiting.pop()! } : iterator.next()),
    return: async () => (await iterator.return?.()) ?? { done: true, value: undefined },
  };
  return { seen, all: { [Symbol.asyncIterator]: () => rest } };
}

/** The first `count` bytes (fewer, if there are no more), and all the chunks from the start. */
export async function peekBytes(chunks: AsyncIterable<Uint8Array>, count: number) {
  const { seen, all } = await peek(chunks, count, (chunk) => chunk.length);
  return { start: concatBytes(seen).subarray(0, count), all };
}

/** Closes the file behind items that will not be read to their end. */
export async function abandon(items: AsyncIterable<unknown>): Promise<void> {
  await items[Symbol.asyncIterator]().return?.();
}

/** What a stream makes of the chunks. A failure on either side reaches the reader. */
export async function* through({ readable, writable }: CompressionStream, chunks: Chunks): AsyncGenerator<Uint8Array> {
  const writer = writable.getWriter();
  // Under pipeThrough, Node queues thousands of chunks. Here each waits until the one before it has been taken.
  const feeding = (async () => {
    for await (const chunk of chunks) await writer.write(chunk as Uint8Array<ArrayBuffer>);
    await writer.close();
  })().catch((error) => writer.abort(error).catch(() => {}));
  yield* streamChunks(readable);
  await feeding;
}

/** The chunks for a target: through gzip if it is a path that ends in `.gz`. */
export function outputTo(target: Target, chunks: Chunks): Output {
  const isGzip = typeof target === "string" && /\.gz$/i.test(target);
  return [target, isGzip ? through(new CompressionStream("gzip"), chunks) : chunks];
}

export const writeCompressing = (files: Files, target: Target, chunks: Chunks): Promise<void> =>
  files.write(...outputTo(target, chunks));
