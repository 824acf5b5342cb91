// The layers of the maps that `refine` fits, forward and backward. Their dense layers are `multiply`.
import { LANE_BYTES, PANEL_BYTES, add, greater, keep, larger, loadLane, storeLane, zero } from "../lanes";
import { addScaled, clear, copyRow } from "../rows";
import { dot } from "../sums";

/** row = max(0, row + bias) */
export function rectify(rows: usize, count: usize, rowBytes: usize, bias: usize): void {
  for (let row = rows; row < rows + count * rowBytes; row += rowBytes) {
    for (let at: usize = 0; at < rowBytes; at += LANE_BYTES) {
      storeLane(row + at, larger(zero(), add(loadLane(row + at), loadLane(bias + at))));
    }
  }
}

/** Stops the gradients where `rectify` gave zero, and adds the rest to the bias's. */
export function pullBackRectify(rows: usize, count: usize, rowBytes: usize, gradients: usize, bias: usize): void {
  for (let first: usize = 0; first < count * rowBytes; first += rowBytes) {
    for (let at: usize = 0; at < rowBytes; at += LANE_BYTES) {
      const passed = keep(loadLane(gradients + first + at), greater(loadLane(rows + first + at), zero()));
      storeLane(gradients + first + at, passed);
      storeLane(bias + at, add(loadLane(bias + at), passed));
    }
  }
}

/** Copies a row to between two panels of zeros, and returns where a filter's first tap starts to read. */
function frame(row: usize, rowBytes: usize, taps: usize, scratch: usize): usize {
  clear(scratch, PANEL_BYTES);
  copyRow(row, scratch + PANEL_BYTES, rowBytes);
  clear(scratch + PANEL_BYTES + rowBytes, PANEL_BYTES);
  return scratch + PANEL_BYTES - 4 * (taps / 2);
}

/** out[channel][i] = Σ filters[channel][tap] · row[i + tap − ⌊taps / 2⌋], for each row. */
export function convolve(
  rows: usize,
  count: usize,
  rowBytes: usize,
  filters: usize,
  channels: usize,
  taps: usize,
  out: usize,
  scratch: usize,
): void {
  for (let row = rows; row < rows + count * rowBytes; row += rowBytes) {
    const first = frame(row, rowBytes, taps, scratch);
    for (let filter = filters; filter < filters + 4 * channels * taps; filter += 4 * taps, out += rowBytes) {
      clear(out, rowBytes);
      for (let at: usize = 0; at < 4 * taps; at += 4) addScaled(first + at, load<f32>(filter + at), out, rowBytes);
    }
  }
}

/** Adds to `filters` their gradient, from the `gradients` of what `convolve` made of these rows. */
export function pullBackConvolve(
  rows: usize,
  count: usize,
  rowBytes: usize,
  filters: usize,
  channels: usize,
  taps: usize,
  gradients: usize,
  scratch: usize,
): void {
  for (let row = rows; row < rows + count * rowBytes; row += rowBytes) {
    const first = frame(row, rowBytes, taps, scratch);
    for (let filter = filters; filter < filters + 4 * channels * taps; filter += 4 * taps, gradients += rowBytes) {
      for (let at: usize = 0; at < 4 * taps; at += 4) {
        store<f32>(filter + at, load<f32>(filter + at) + dot(first + at, gradients, rowBytes));
      }
    }
  }
}
