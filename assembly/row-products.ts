// Products of one row with a matrix, for steps that cannot be batched. Each keeps several sums going, to hide latency.
import { GROUP_BYTES, LANE_BYTES, add, broadcast, fold, loadLane, loadNext, mul, storeLane, zero } from "./lanes";

/** Where a row's trailing zeros start, and so its padding. At least one value counts. */
function endOfValues(row: usize, rowBytes: usize): usize {
  let end = row + rowBytes;
  while (end > row + 4 && load<f32>(end - 4) === 0) end -= 4;
  return end;
}

/** out = row·B, with sums in the order of `tile`'s, and so with its values. */
export function multiplyRow(row: usize, rowBytes: usize, b: usize, outBytes: usize, out: usize): void {
  const end = endOfValues(row, rowBytes);
  for (let near: usize = 0; near < outBytes; near += 4 * LANE_BYTES) {
    // Where only two lanes are left, they are computed twice.
    const far = min(near + 2 * LANE_BYTES, outBytes - 2 * LANE_BYTES);
    let sum0 = zero();
    let sum1 = zero();
    let sum2 = zero();
    let sum3 = zero();
    let k = row;
    let nearAt = b + near;
    let farAt = b + far;
    do {
      const value = broadcast<Lane>(k);
      sum0 = add(sum0, mul(value, loadLane(nearAt)));
      sum1 = add(sum1, mul(value, loadNext<Lane>(nearAt)));
      sum2 = add(sum2, mul(value, loadLane(farAt)));
      sum3 = add(sum3, mul(value, loadNext<Lane>(farAt)));
      nearAt += outBytes;
      farAt += outBytes;
      k += 4;
    } while (k < end);
    storeLane(out + near, sum0);
    storeLane(out + near + LANE_BYTES, sum1);
    storeLane(out + far, sum2);
    storeLane(out + far + LANE_BYTES, sum3);
  }
}

/** out += row·Mᵀ, for a square M. */
export function addLineProducts(matrix: usize, row: usize, rowBytes: usize, out: usize): void {
  for (const end = out + rowBytes; out < end; out += 16, matrix += 4 * rowBytes) {
    const line1 = matrix + rowBytes;
    const line2 = line1 + rowBytes;
    const line3 = line2 + rowBytes;
    for (let first: usize = 0; first < GROUP_BYTES; first += LANE_BYTES) {
      let sum0 = zero();
      let sum1 = zero();
      let sum2 = zero();
      let sum3 = zero();
      for (let at = first; at < rowBytes; at += GROUP_BYTES) {
        const lane = loadLane(row + at);
        sum0 = add(sum0, mul(lane, loadLane(matrix + at)));
        sum1 = add(sum1, mul(lane, loadLane(line1 + at)));
        sum2 = add(sum2, mul(lane, loadLane(line2 + at)));
        sum3 = add(sum3, mul(lane, loadLane(line3 + at)));
      }
      store<f32>(out, fold(load<f32>(out), sum0));
      store<f32>(out, fold(load<f32>(out, 4), sum1), 4);
      store<f32>(out, fold(load<f32>(out, 8), sum2), 8);
      store<f32>(out, fold(load<f32>(out, 12), sum3), 12);
    }
  }
}

function addProduct(to: usize, a: Lane, b: Lane): void {
  storeLane(to, add(loadLane(to), mul(a, b)));
}

/** M += leftᵀ·right, for a square M. */
export function addOuterProduct(left: usize, right: usize, rowBytes: usize, matrix: usize): void {
  for (const end = endOfValues(left, rowBytes); left < end; left += 16, matrix += 4 * rowBytes) {
    const value0 = broadcast<Lane>(left);
    const value1 = broadcast<Lane>(left + 4);
    const value2 = broadcast<Lane>(left + 8);
    const value3 = broadcast<Lane>(left + 12);
    const line1 = matrix + rowBytes;
    const line2 = line1 + rowBytes;
    const line3 = line2 + rowBytes;
    for (let at: usize = 0; at < rowBytes; at += LANE_BYTES) {
      const lane = loadLane(right + at);
      addProduct(matrix + at, value0, lane);
      addProduct(line1 + at, value1, lane);
      addProduct(line2 + at, value2, lane);
      addProduct(line3 + at, value3, lane);
    }
  }
}
