import { InputError } from "./errors.js";
import type { Chunks, Input, Source } from "./io.js";

/** Bytes already in memory are handed on in pieces of this size, so that readers never hold all of their text. */
const PIECE_BYTES = 1 << 18;

/** Safari's streams cannot be iterated. */
export async function* streamChunks(stream: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    await reader.cancel().catch(() => {});
  }
}

/** The chunks in pieces of a bounded size, until the signal aborts. A failure to read names the file. */
export async function* guardChunks(name: string, chunks: Chunks, signal?: AbortSignal): AsyncGenerator<Uint8Array> {
  try {
    for await (const chunk of chunks) {
      // A Node stream with an encoding, or one made from strings, yields text.
      const bytes: unknown = typeof chunk === "string" ? new TextEncoder().encode(chunk) : chunk;
      if (!(bytes instanceof Uint8Array)) throw new Error("the stream yields something other than bytes");
      for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
        signal?.throwIfAborted();
        yield bytes.subarray(at, at + PIECE_BYTES);
      }
    }
  } catch (error) {
    signal?.throwIfAborted();
    throw new InputError(`could not be read to its end: ${causeOf(error)}.`, { file: name });
  }
}

function causeOf(error: unknown): string {
  return error instanceof Error ? (error.cause ? causeOf(error.cause) : error.message) : String(error);
}

async function openUrl(url: URL, signal?: AbortSignal): Promise<Input> {
  // A query or a password may be a secret, and messages end up in logs.
  const file = url.host ? `${url.protocol}//${url.host}${url.pathname}` : url.protocol;
  if (url.username || url.password) {
    throw new InputError("a URL cannot hold a password. Download the file first.", { file });
  }
  const response = await fetch(url, { signal }).catch((error) => {
    signal?.throwIfAborted();
    throw new InputError(`could not be fetched: ${causeOf(error)}.`, { file });
  });
  if (!response.ok) {
    await response.body?.cancel();
    throw new InputError(`the server answered ${`${response.status} ${response.statusText}`.trim()}.`, { file });
  }
  const length = response.headers.has("content-encoding") ? null : response.headers.get("content-length");
  const chunks = guardChunks(file, response.body ? streamChunks(response.body) : [], signal);
  return { name: file, size: length === null ? undefined : Number(length), chunks };
}

/** Opens any source but a path, in Node and browsers alike. */
export async function openSource(source: Exclude<Source, string>, signal?: AbortSignal): Promise<Input> {
  signal?.throwIfAborted();
  if (source instanceof URL) return openUrl(source, signal);
  if (source instanceof ArrayBuffer) return openSource(new Uint8Array(source), signal);
  if (source instanceof Uint8Array) {
    const slice = async (start: number, end: number) => source.subarray(start, end);
    return { name: "<bytes>", size: source.length, chunks: guardChunks("<bytes>", [source], signal), slice };
  }
  if (source instanceof Blob) {
    const name = (source as File).name ?? "<blob>";
    const slice = async (start: number, end: number) => new Uint8Array(await source.slice(start, end).arrayBuffer());
    return { name, size: source.size, chunks: guardChunks(name, streamChunks(source.stream()), signal), slice };
  }
  if (!(source instanceof ReadableStream) && !source?.[Symbol.asyncIterator]) {
    throw new InputError(
      `Expected a path, URL, File, bytes or a stream, not ${source === null ? null : typeof source}.`,
    );
  }
  const chunks = source instanceof ReadableStream ? streamChunks(source) : source;
  const name = "name" in source ? String(source.name) : "<stream>";
  return { name, chunks: guardChunks(name, chunks, signal) };
}

/** An opened input as a source again, under the same name. */
export function asSource({ name, chunks }: Input): Source {
  return Object.assign({ [Symbol.asyncIterator]: () => chunks[Symbol.asyncIterator]() }, { name });
}

/** Closes the stream after the last chunk, or aborts it on a failure. */
export async function writeStream(target: WritableStream<Uint8Array>, chunks: Chunks): Promise<void> {
  const writer = target.getWriter();
  try {
    for await (const chunk of chunks) await writer.write(chunk);
    await writer.close();
  } catch (error) {
    await writer.abort(error).catch(() => {});
    throw error;
  }
}
