// DecompressionStream refuses a file of several members, as `cat a.gz b.gz`, bgzip and Wikimedia write.
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";

/** With no room to queue, each chunk is decoded before the next is asked for. */
const OPTIONS = { chunkSize: 1 << 18, writableHighWaterMark: 0 };

/** A failure on either side reaches the reader. Browsers get src/browser/twins/gunzip.ts. */
export async function* gunzip(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  const decoder = createGunzip(OPTIONS);
  /** zlib takes a zero after a member for padding, and stops there without a word. */
  async function* untilPadding() {
    let start = 0;
    for await (const chunk of chunks) {
      if (decoder.bytesWritten === start) yield chunk;
      const unread = chunk.subarray(Math.max(0, decoder.bytesWritten - start));
      if (unread.some(Boolean)) throw new Error("more follows a gap of zeros");
      start += chunk.length;
    }
  }
  const feeding = pipeline(untilPadding(), decoder).catch((error: Error) => error);
  try {
    yield* decoder.iterator({ destroyOnReturn: false });
    const failure = await feeding;
    if (failure) throw failure;
  } finally {
    decoder.destroy();
  }
}
