import { memoryBytes } from "../core/budget.js";
import { STRIP } from "../kernels/abi/indexing.js";
import type { Settings } from "./settings.js";

/** How the memory of a job is shared out. Each share follows from the settings alone, so that machines agree. */
export interface Budget {
  /** Of tokens and counts, kept in memory before the disk is used. */
  spoolBytes: number;
  /** Distinct labels held while reading. */
  lexiconLabels: number;
  /** Pairs of an anchor and a target in the dictionary. */
  senses: number;
  /** Tokens whose windows are counted at once. */
  segmentTokens: number;
  /** Pairs of one source that are sorted at once. */
  bufferedPairs: number;
  /** The size that pieces of a sparse matrix are cut to. */
  pieceEntries: number;
  /** A power of two. At its most, one strip of a band's index vectors fills 1 MiB, and so stays in the cache. */
  bandLabels: number;
}

/** A randomised SVD finds its last directions poorly, so it looks for at least this many times those that it keeps. */
const OVERSAMPLING = 7 / 6;
/** What the tables may take of WebAssembly's 4 GiB. */
const MOST_TABLE_BYTES = 3 * 2 ** 30;
/** A label's text, its counts and its part of the sums that are kept for each label while counting. */
const LABEL_BYTES = 256;

/** The floats in a memory while it is accumulated. */
export function widthOf({ dim, method }: Settings): number {
  return Math.ceil((dim * (method === "reflective" ? OVERSAMPLING : 1)) / STRIP) * STRIP;
}

export function budgetOf(settings: Settings): Budget {
  const bytes = memoryBytes(settings);
  return {
    spoolBytes: bytes / 16,
    lexiconLabels: Math.min(bytes / 256, 2 ** 26),
    senses: Math.min(bytes / 1024, 2 ** 25),
    segmentTokens: Math.min(bytes / 128, 2 ** 27),
    bufferedPairs: Math.min(bytes / 1024, 2 ** 24),
    pieceEntries: Math.min(bytes / 2 ** 14, 2 ** 18),
    bandLabels: 2 ** (31 - Math.clz32(Math.min(bytes / 2 ** 14, 2 ** 14))),
  };
}

/** One, where the tables and the finished vectors fit three quarters of the budget. Else each takes a third of it. */
export function fittingPartitions(settings: Settings, labels: number): number {
  const bytes = memoryBytes(settings);
  const { bandLabels } = budgetOf(settings);
  const width = widthOf(settings);
  // A memory is float32. `reflective` adds an index vector in 16 bits, and a Gram matrix for each band.
  const rowBytes = settings.method === "reflective" ? 6 * width + (4 * width * width) / bandLabels : 4 * width;
  const wholeBytes = labels * (rowBytes + 4 * settings.dim + LABEL_BYTES);
  if (wholeBytes <= 0.75 * bytes && labels * rowBytes <= MOST_TABLE_BYTES) return 1;
  const heldBands = Math.floor(Math.min(bytes / 3, MOST_TABLE_BYTES) / (bandLabels * rowBytes));
  return Math.max(2, Math.ceil(labels / bandLabels / Math.max(1, heldBands)));
}
