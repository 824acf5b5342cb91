// score = Σ q·c
import { PANEL_BYTES, add, mul } from "../lanes";
import { SIGNED, roundColumns, scaleFor } from "../pairs";
import { padded } from "../rows";
import { dot } from "../sums";
import { InPanels, PairProducts, Replace, tile } from "../tile";

/** Rows of at most this length fit 16 bits, and their products 31. */
const LIMIT: f32 = 32700;

export function score(query: usize, candidate: usize, rowBytes: usize): f32 {
  return dot(query, candidate, rowBytes);
}

/** What a lane adds to the gradient of the query, and to that of the candidate. */
export class Slopes {
  ofQuery(size: Lane, _query: Lane, candidate: Lane): Lane {
    return mul(size, candidate);
  }
  addToCandidate(gradient: Lane, size: Lane, query: Lane, _pull: Lane): Lane {
    return add(gradient, mul(size, query));
  }
}

function longest(rows: usize, count: usize, rowBytes: usize): f32 {
  let most: f32 = 0;
  for (let row = rows; row < rows + count * rowBytes; row += rowBytes) most = max(most, dot(row, row, rowBytes));
  return sqrt(most);
}

export function scoreBlock(
  queries: usize,
  queryCount: usize,
  candidates: usize,
  candidateCount: usize,
  rowBytes: usize,
  out: usize,
  scratch: usize,
): f32 {
  const queryScale = scaleFor(longest(queries, queryCount, rowBytes), LIMIT);
  const candidateScale = scaleFor(longest(candidates, candidateCount, rowBytes), LIMIT);
  const columns = scratch + (padded(queryCount) * rowBytes) / 2;
  const factor: f32 = 1 / (queryScale * candidateScale);
  roundColumns(queries, queryCount, rowBytes, queryScale, SIGNED, scratch);
  roundColumns(candidates, candidateCount, rowBytes, candidateScale, SIGNED, columns);
  tile<Words, PairProducts, InPanels, Replace>(
    scratch,
    PANEL_BYTES,
    4 * rowBytes,
    queryCount,
    rowBytes / 8,
    columns,
    PANEL_BYTES,
    4 * rowBytes,
    factor,
    out,
    4 * padded(candidateCount),
    0,
  );
  // Rounding moves each row by at most √width / 2, and Cauchy-Schwarz does the rest. 5% covers float32's own error.
  return 1.05 * LIMIT * sqrt(f32(rowBytes / 4)) * factor;
}
