// DecompressionStream refuses a file of several members, as `cat a.gz b.gz`, bgzip and Wikimedia write.
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";

/** A failure on either side reaches the reader. Browsers get src/browser/twins/gunzip.ts. */
export const gunzip = (chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> =>
  pipeline(chunks, createGunzip({ chunkSize: 1 << 18 }), () => {});
