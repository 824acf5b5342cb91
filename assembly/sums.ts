// Sums over one or two padded rows.
import { GROUP_BYTES, LANE_BYTES, PANEL_BYTES, add, fold, loadLane, magnitude, mul, sub, zero } from "./lanes";

class Product {
  of(a: Lane, b: Lane): Lane {
    return mul(a, b);
  }
}

class Gap {
  of(a: Lane, b: Lane): Lane {
    return magnitude(sub(a, b));
  }
}

class SquaredGap {
  of(a: Lane, b: Lane): Lane {
    const gap = sub(a, b);
    return mul(gap, gap);
  }
}

class Value {
  of(a: Lane, _b: Lane): Lane {
    return a;
  }
}

class Magnitude {
  of(a: Lane, _b: Lane): Lane {
    return magnitude(a);
  }
}

/** Σ term(a, b). A term is a class with no fields, so that each use compiles to a loop of its own with no calls. */
function sumOf<Term>(a: usize, b: usize, rowBytes: usize): f32 {
  const term = changetype<Term>(0);
  let total: f32 = 0;
  for (let first: usize = 0; first < GROUP_BYTES; first += LANE_BYTES) {
    let sum = zero();
    for (let at = first; at < rowBytes; at += PANEL_BYTES) {
      const x = a + at;
      const y = b + at;
      const near = term.of(loadLane(x), loadLane(y));
      sum = add(sum, add(near, term.of(load<Lane>(x, GROUP_BYTES), load<Lane>(y, GROUP_BYTES))));
    }
    total = fold(total, sum);
  }
  return total;
}

/** Σ a·b */
export function dot(a: usize, b: usize, rowBytes: usize): f32 {
  return sumOf<Product>(a, b, rowBytes);
}

/** Σ |a − b| */
export function l1Distance(a: usize, b: usize, rowBytes: usize): f32 {
  return sumOf<Gap>(a, b, rowBytes);
}

/** Σ (a − b)² */
export function squaredDistance(a: usize, b: usize, rowBytes: usize): f32 {
  return sumOf<SquaredGap>(a, b, rowBytes);
}

/** Σ a */
export function rowSum(row: usize, rowBytes: usize): f32 {
  return sumOf<Value>(row, row, rowBytes);
}

/** Σ |a| */
export function l1Norm(row: usize, rowBytes: usize): f32 {
  return sumOf<Magnitude>(row, row, rowBytes);
}
