// The one blocked loop: every row of A against every column of B, four rows by two lanes at a time, in registers.
import {
  LANE_BYTES,
  PANEL_BYTES,
  add,
  addExcess,
  addWords,
  broadcast,
  dotPairs,
  loadNext,
  mul,
  splat,
  splatWord,
  storeLane,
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

function write(out: usize, near: Lane, far: Lane, scale: Lane): void {
  storeLane(out, mul(near, scale));
  store<Lane>(out, mul(far, scale), LANE_BYTES);
}

/**
 * out[i][j] = factor · Σₖ term(A[i][k], B[k][j]), summed in the order of k.
 *
 * A has `rows` rows of `depthBytes`, an even number of words. B comes in panels of eight columns: `bStride` leads from
 * one k to the next, and `panelStride` from one panel to the next. A row of `out` has `outBytes`.
 */
export function tile<T, Terms>(
  a: usize,
  rows: usize,
  depthBytes: usize,
  b: usize,
  bStride: usize,
  panelStride: usize,
  factor: f32,
  out: usize,
  outBytes: usize,
): void {
  const terms = changetype<Terms>(0);
  for (let row: usize = 0; row < rows; row += 4) {
    // Past the last row, a tile repeats it.
    const row1 = min(row + 1, rows - 1);
    const row2 = min(row + 2, rows - 1);
    const row3 = min(row + 3, rows - 1);
    const a0 = a + row * depthBytes;
    const a1 = a + row1 * depthBytes;
    const a2 = a + row2 * depthBytes;
    const a3 = a + row3 * depthBytes;
    for (let column: usize = 0; column < outBytes; column += 2 * LANE_BYTES) {
      let near0 = terms.start();
      let near1 = near0;
      let near2 = near0;
      let near3 = near0;
      let far0 = near0;
      let far1 = near0;
      let far2 = near0;
      let far3 = near0;
      let columns = b + (column / PANEL_BYTES) * panelStride + (column % PANEL_BYTES);
      let k: usize = 0;
      do {
        const near = load<T>(columns);
        const far = loadNext<T>(columns);
        let value = broadcast<T>(a0 + k);
        near0 = terms.step(near0, value, near);
        far0 = terms.step(far0, value, far);
        value = broadcast<T>(a1 + k);
        near1 = terms.step(near1, value, near);
        far1 = terms.step(far1, value, far);
        value = broadcast<T>(a2 + k);
        near2 = terms.step(near2, value, near);
        far2 = terms.step(far2, value, far);
        value = broadcast<T>(a3 + k);
        near3 = terms.step(near3, value, near);
        far3 = terms.step(far3, value, far);
        columns += bStride;
        k += 4;
      } while (k < depthBytes);
      const scale = splat(factor);
      write(out + row * outBytes + column, terms.finish(near0), terms.finish(far0), scale);
      write(out + row1 * outBytes + column, terms.finish(near1), terms.finish(far1), scale);
      write(out + row2 * outBytes + column, terms.finish(near2), terms.finish(far2), scale);
      write(out + row3 * outBytes + column, terms.finish(near3), terms.finish(far3), scale);
    }
  }
}
