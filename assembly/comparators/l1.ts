// score = −Σ|q − c|
import { PANEL_BYTES, greater, keep, sub } from "../lanes";
import { UNSIGNED, roundColumns, scaleFor } from "../pairs";
import { padded } from "../rows";
import { l1Distance, l1Norm, rowSum } from "../sums";
import { InPanels, PairExcesses, Shift, tile } from "../tile";

export function score(query: usize, candidate: usize, rowBytes: usize): f32 {
  return -l1Distance(query, candidate, rowBytes);
}

/** sign(0) is 0, which also keeps the padding at zero. */
export class Slopes {
  ofQuery(size: Lane, query: Lane, candidate: Lane): Lane {
    return sub(keep(size, greater(candidate, query)), keep(size, greater(query, candidate)));
  }
  addToCandidate(gradient: Lane, _size: Lane, _query: Lane, pull: Lane): Lane {
    return sub(gradient, pull);
  }
}

/** Writes each row's sum, and returns the most that a row's values of one sign add up to. */
function measure(rows: usize, count: usize, rowBytes: usize, sums: usize): f32 {
  let reach: f32 = 0;
  for (let index: usize = 0; index < count; index++) {
    const row = rows + index * rowBytes;
    const sum = rowSum(row, rowBytes);
    store<f32>(sums + 4 * index, sum);
    reach = max(reach, (l1Norm(row, rowBytes) + abs(sum)) / 2);
  }
  return reach;
}

/** Uses Σ|q − c| = 2·Σmax(q − c, 0) − Σq + Σc, whose first sum takes two instructions for eight values. */
export function scoreBlock(
  queries: usize,
  queryCount: usize,
  candidates: usize,
  candidateCount: usize,
  rowBytes: usize,
  out: usize,
  scratch: usize,
): f32 {
  const outBytes: usize = 4 * padded(candidateCount);
  const candidateSums = scratch;
  const querySums = candidateSums + outBytes;
  const rows = querySums + 4 * padded(queryCount);
  const columns = rows + (padded(queryCount) * rowBytes) / 2;
  const reach = max(
    measure(queries, queryCount, rowBytes, querySums),
    measure(candidates, candidateCount, rowBytes, candidateSums),
  );
  const width = f32(rowBytes / 4);
  // The sum is at most twice the reach, and rounding adds at most 1 for each value.
  const scale = scaleFor(reach, 32760 - width / 2);
  roundColumns(queries, queryCount, rowBytes, scale, UNSIGNED, rows);
  roundColumns(candidates, candidateCount, rowBytes, scale, UNSIGNED, columns);
  tile<Words, PairExcesses, InPanels, Shift>(
    rows,
    PANEL_BYTES,
    4 * rowBytes,
    queryCount,
    rowBytes / 8,
    columns,
    PANEL_BYTES,
    4 * rowBytes,
    -2 / scale,
    out,
    outBytes,
    candidateSums,
  );
  // Rounding moves each of the doubled terms by at most one step. The rest covers float32's own error.
  return (2.1 * width) / scale;
}
