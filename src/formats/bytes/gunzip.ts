import { through } from "./chunks.js";

/** Node's stream reads every member of a file. Browsers' does not, and they get src/browser/twins/gunzip.ts. */
export const gunzip = (chunks: AsyncIterable<Uint8Array>) => through(new DecompressionStream("gzip"), chunks);
