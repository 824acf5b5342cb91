// score = Σ q·c
import { LANE_BYTES, PANEL_BYTES, add, loadLane, mul, splat, storeLane } from "../lanes";
import { SIGNED, roundColumns, roundRows, scaleFor } from "../pairs";
import { padded } from "../rows";
import { dot } from "../sums";
import { PairProducts, tile } from "../tile";

/** Rows of at most this length fit 16 bits, and their products 31. */
const LIMIT: f32 = 32700;

export function score(query: usize, candidate: usize, rowBytes: usize): f32 {
  return dot(query, candidate, rowBytes);
}

export function pullBack(
  query: usize,
  candidate: usize,
  rowBytes: usize,
  weight: f32,
  queryGradient: usize,
  candidateGradient: usize,
): void {
  const size = splat(weight);
  for (let at: usize = 0; at < rowBytes; at += LANE_BYTES) {
    storeLane(queryGradient + at, add(loadLane(queryGradient + at), mul(size, loadLane(candidate + at))));
    storeLane(candidateGradient + at, add(loadLane(candidateGradient + at), mul(size, loadLane(query + at))));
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
  const columns = scratch + (queryCount * rowBytes) / 2;
  const factor: f32 = 1 / (queryScale * candidateScale);
  roundRows(queries, queryCount, rowBytes, queryScale, SIGNED, scratch);
  roundColumns(candidates, candidateCount, rowBytes, candidateScale, SIGNED, columns);
  tile<Words, PairProducts>(
    scratch,
    queryCount,
    rowBytes / 2,
    columns,
    PANEL_BYTES,
    4 * rowBytes,
    factor,
    out,
    4 * padded(candidateCount),
  );
  // Rounding moves each row by at most √width / 2, and Cauchy-Schwarz does the rest. 5% covers float32's own error.
  return 1.05 * LIMIT * sqrt(f32(rowBytes / 4)) * factor;
}
