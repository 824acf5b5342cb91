import { STRIP } from "../kernels/abi/indexing.js";
import type { Settings } from "./settings.js";

/** How the memory of a job is shared out. Each share follows from the settings alone, so that machines agree. */
export interface Budget {
  /** Of tokens and counts, kept in memory before the disk is used. */
  spoolBytes: number;
  /** Distinct labels held while reading. */
  lexiconLabels: number;
  /** Tokens whose windows are counted at once. */
  segmentTokens: number;
  /** Pairs of one source that are sorted at once. */
  bufferedPairs: number;
  /** The size that pieces of a sparse matrix are cut to. */
  pieceEntries: number;
  /** Labels that get a vector. */
  vectorLabels: number;
}

/** A randomised SVD finds its last directions poorly, so it looks for at least this many times those that it keeps. */
const OVERSAMPLING = 7 / 6;
/** What the tables may take of WebAssembly's 4 GiB. */
const MOST_TABLE_BYTES = 3.25 * 2 ** 30;

/** The floats in a memory while it is accumulated. */
export function widthOf({ dim, method }: Settings): number {
  return Math.ceil((dim * (method === "reflective" ? OVERSAMPLING : 1)) / STRIP) * STRIP;
}

export function budgetOf(settings: Settings): Budget {
  const bytes = settings.memory * 2 ** 20;
  // A memory in float32 and an index vector in 16 bits; then the finished vector, the label and its sums.
  const tableBytes = 6 * widthOf(settings) + 32;
  const labelBytes = tableBytes + 4 * settings.dim + 256;
  return {
    spoolBytes: bytes / 16,
    lexiconLabels: Math.min(bytes / 1024, 2 ** 25),
    segmentTokens: Math.min(bytes / 128, 2 ** 27),
    bufferedPairs: Math.min(bytes / 1024, 2 ** 24),
    pieceEntries: Math.min(bytes / 2 ** 14, 2 ** 18),
    vectorLabels: Math.floor(Math.min((0.75 * bytes) / labelBytes, MOST_TABLE_BYTES / tableBytes)),
  };
}
