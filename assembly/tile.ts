// The one blocked loop: every row of A against every column of B, four rows by two lanes at a time, in registers.
import {
  LANE_BYTES,
  PANEL_BYTES,
  add,
  addExcess,
  addWords,
  broadcast,
  broadcastOf,
  dotPairs,
  loadLane,
  loadNext,
  mul,
  splat,
  splatWord,
  storeLane,
  storeNext,
  sub,
  toFloats,
  totalPairs,
  zero,
} from "./lanes";

/** Σ a·b over floats. */
export class FloatProducts {
  start(): Lane {
    return zero();
  }
  step(sum: Lane, a: Lane, b: Lane): Lane {
    return add(sum, mul(a, b));
  }
  finish(sum: Lane): Lane {
    return sum;
  }
}

/** Σ a·b over pairs of signed 16-bit integers. */
export class PairProducts {
  start(): Words {
    return splatWord(0);
  }
  step(sum: Words, a: Words, b: Words): Words {
    return addWords(sum, dotPairs(a, b));
  }
  finish(sum: Words): Lane {
    return toFloats(sum);
  }
}

/** Σ max(a − b, 0) over pairs of unsigned 16-bit integers. */
export class PairExcesses {
  start(): Words {
    return splatWord(0);
  }
  step(sum: Words, a: Words, b: Words): Words {
    return addExcess(sum, a, b);
  }
  finish(sum: Words): Lane {
    return toFloats(totalPairs(sum));
  }
}

/** A result replaces what `out` holds. */
export class Replace {
  of(value: Lane, _out: usize, _row: usize, _column: usize): Lane {
    return value;
  }
}

/** A result is added to what `out` holds. The rows must be a multiple of four. */
export class Accumulate {
  of(value: Lane, out: usize, _row: usize, _column: usize): Lane {
    return add(loadLane(out), value);
  }
}

/** A result gains its row's offset and loses its column's. */
export class Shift {
  of(value: Lane, _out: usize, row: usize, column: usize): Lane {
    return add(value, sub(broadcast<Lane>(row), loadLane(column)));
  }
}

function write<Output>(out: usize, near: Lane, far: Lane, scale: Lane, row: usize, column: usize): void {
  const output = changetype<Output>(0);
  storeLane(out, output.of(mul(near, scale), out, row, column));
  storeNext(out, output.of(mul(far, scale), out + LANE_BYTES, row, column + LANE_BYTES));
}

/** A's rows lie one after another, as a table's do. `stride` leads from one to the next. */
export class InRows {
  start(a: usize, row: usize, stride: usize, _panelStride: usize): usize {
    return a + row * stride;
  }
  value<T>(at: usize, _index: usize, distance: usize): T {
    return broadcast<T>(at + distance);
  }
  next(at: usize, _stride: usize): usize {
    return at + 4;
  }
}

/** A's rows lie as B's columns do, which saves the inner loop an addition for each. */
export class InPanels {
  start(a: usize, row: usize, _stride: usize, panelStride: usize): usize {
    return inPanel(a, 4 * row, panelStride);
  }
  value<T>(at: usize, index: usize, _distance: usize): T {
    return inline.always(broadcastOf<T>(at, index));
  }
  next(at: usize, stride: usize): usize {
    return at + stride;
  }
}

function inPanel(panels: usize, column: usize, panelStride: usize): usize {
  return panels + (column / PANEL_BYTES) * panelStride + (column % PANEL_BYTES);
}

/**
 * out[i][j] = factor · Σₖ term(A[i][k], B[k][j]), summed in the order of k, over `depth` words.
 *
 * B comes in panels of eight columns: `bStride` leads from one k to the next, and `bPanelStride` from one panel to the
 * next. A row of `out` has `outBytes`. For `Shift`, `offsets` has a float for each column of `out`, and then one for
 * each row.
 */
export function tile<T, Terms, Rows, Output>(
  a: usize,
  aStride: usize,
  aPanelStride: usize,
  rows: usize,
  depth: usize,
  b: usize,
  bStride: usize,
  bPanelStride: usize,
  factor: f32,
  out: usize,
  outBytes: usize,
  offsets: usize,
): void {
  const terms = changetype<Terms>(0);
  const layout = changetype<Rows>(0);
  for (let row: usize = 0; row < rows; row += 4) {
    // Past the last row, a tile's rows take its place. They are written first, so the true one stays.
    const past1 = min<usize>(1, rows - 1 - row);
    const past2 = min<usize>(2, rows - 1 - row);
    const past3 = min<usize>(3, rows - 1 - row);
    const down1 = past1 * aStride;
    const down2 = past2 * aStride;
    const down3 = past3 * aStride;
    const first = layout.start(a, row, aStride, aPanelStride);
    const shift = offsets + outBytes + 4 * row;
    let column: usize = 0;
    do {
      let near0 = terms.start();
      let near1 = near0;
      let near2 = near0;
      let near3 = near0;
      let far0 = near0;
      let far1 = near0;
      let far2 = near0;
      let far3 = near0;
      let values = first;
      let columns = inPanel(b, column, bPanelStride);
      const end = columns + depth * bStride;
      do {
        const near = load<T>(columns);
        const far = loadNext<T>(columns);
        let value = inline.always(layout.value<T>(values, 0, 0));
        near0 = terms.step(near0, value, near);
        far0 = terms.step(far0, value, far);
        value = inline.always(layout.value<T>(values, 1, down1));
        near1 = terms.step(near1, value, near);
        far1 = terms.step(far1, value, far);
        value = inline.always(layout.value<T>(values, 2, down2));
        near2 = terms.step(near2, value, near);
        far2 = terms.step(far2, value, far);
        value = inline.always(layout.value<T>(values, 3, down3));
        near3 = terms.step(near3, value, near);
        far3 = terms.step(far3, value, far);
        values = layout.next(values, aStride);
        columns += bStride;
      } while (columns !== end);
      const to = out + row * outBytes + column;
      const scale = splat(factor);
      const columnShift = offsets + column;
      inline.always(
        write<Output>(to + past3 * outBytes, terms.finish(near3), terms.finish(far3), scale, shift + 12, columnShift),
      );
      inline.always(
        write<Output>(to + past2 * outBytes, terms.finish(near2), terms.finish(far2), scale, shift + 8, columnShift),
      );
      inline.always(
        write<Output>(to + past1 * outBytes, terms.finish(near1), terms.finish(far1), scale, shift + 4, columnShift),
      );
      inline.always(write<Output>(to, terms.finish(near0), terms.finish(far0), scale, shift, columnShift));
    } while ((column += 2 * LANE_BYTES) < outBytes);
  }
}
