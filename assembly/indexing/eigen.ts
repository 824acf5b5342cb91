import { LANE_BYTES, add, loadLane, mul, splat, storeLane, sub } from "../lanes";
import { dot } from "../sums";

/** Rows whose cosine is smaller count as orthogonal. */
const TOLERANCE: f64 = 1e-5;
/** A row with a smaller squared length is rounding error, which no rotation would settle. */
const NEGLIGIBLE: f64 = 1e-16;

function rotate(a: usize, b: usize, rowBytes: usize, cosine: Lane, sine: Lane): void {
  for (let at: usize = 0; at < rowBytes; at += LANE_BYTES) {
    const x = loadLane(a + at);
    const y = loadLane(b + at);
    storeLane(a + at, sub(mul(cosine, x), mul(sine, y)));
    storeLane(b + at, add(mul(sine, x), mul(cosine, y)));
  }
}

/**
 * One sweep of one-sided Jacobi rotations over every pair of rows, and how many it made. Once that is none, each row
 * of what was a Gram matrix is an eigenvector times its eigenvalue. `squares` gets the rows' squared lengths.
 */
export function orthogonalizeRows(rows: usize, count: usize, rowBytes: usize, squares: usize): i32 {
  let rotations = 0;
  for (let i: usize = 0; i < count; i++) {
    store<f64>(squares + 8 * i, dot(rows + i * rowBytes, rows + i * rowBytes, rowBytes));
  }
  for (let i: usize = 0; i < count; i++) {
    for (let j = i + 1; j < count; j++) {
      const first = load<f64>(squares + 8 * i);
      const second = load<f64>(squares + 8 * j);
      if (min(first, second) < NEGLIGIBLE) continue;
      const product = f64(dot(rows + i * rowBytes, rows + j * rowBytes, rowBytes));
      if (abs(product) <= TOLERANCE * sqrt(first * second)) continue;
      const cotangent = (second - first) / (2 * product);
      const tangent = copysign(1.0, cotangent) / (abs(cotangent) + sqrt(1 + cotangent * cotangent));
      const cosine = 1 / sqrt(1 + tangent * tangent);
      rotate(rows + i * rowBytes, rows + j * rowBytes, rowBytes, splat(f32(cosine)), splat(f32(cosine * tangent)));
      store<f64>(squares + 8 * i, first - tangent * product);
      store<f64>(squares + 8 * j, second + tangent * product);
      rotations++;
    }
  }
  return rotations;
}
