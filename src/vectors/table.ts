import { indices } from "../core/arrays.js";
import type { Floats } from "../core/floats.js";
import type { Labels } from "../core/labels.js";

export const METRICS = ["cosine", "l1"] as const;
/** A score is the cosine, or minus the L1 distance: higher is closer in both. */
export type Metric = (typeof METRICS)[number];

/** A row's kind is stored as its position here, so this list only grows. */
export const KINDS = ["word", "entity", "class", "property"] as const;
export type Kind = (typeof KINDS)[number];

/** Labelled rows of numbers. The arrays are held, not copied, and must not change afterwards. */
export interface Table<Rows extends Floats = Floats> {
  readonly labels: Labels;
  readonly dim: number;
  /** `labels.size` rows of `dim` floats, unpadded. They need not have unit length. */
  readonly rows: Rows;
  readonly metric: Metric;
  /** How often each label was seen. */
  readonly counts?: Float64Array | Uint32Array;
  /** Each row's position in `KINDS`. Without it, every row is an entity. */
  readonly kinds?: Uint8Array;
}

export function rowOf({ rows, dim }: Table, id: number): Float32Array {
  return rows.subarray(id * dim, (id + 1) * dim);
}

export function kindOf({ kinds }: Table, id: number): Kind {
  return kinds ? KINDS[kinds[id]] : "entity";
}

/** The ids of one kind, or of all, in row order. */
export function idsOf(table: Table, kind?: Kind): Uint32Array {
  const ids = indices(table.labels.size);
  return kind ? ids.filter((id) => kindOf(table, id) === kind) : ids;
}

/** The same ids, commonest first. Rows with no counts are taken to be in that order already, as word2vec's are. */
export function commonestFirst(table: Table, kind?: Kind): Uint32Array {
  const { counts } = table;
  const ids = idsOf(table, kind);
  return counts ? ids.sort((a, b) => counts[b] - counts[a] || a - b) : ids;
}
