import { constrainRows } from "./constraints";
import { addScaled } from "./rows";
import { dot } from "./sums";

/** Marks a slot that holds no gradient. */
const EMPTY: u32 = 0xffffffff;

/**
 * Sums the gradients of each row that this thread owns, in slot order, and takes one Adagrad step on it.
 *
 * Slot i holds a gradient for row `ids[i]`. Thread t of `threads` owns the rows with `(id >> grain) % threads === t`.
 * `accumulators` has one float a row: its mean squared gradient, summed over steps, or ∞ to freeze it. `firsts` (a word a row, all zero
 * between calls, shared) and `links` (a word a slot, this thread's own) chain the slots of each row.
 */
export function adagradStep(
  table: usize,
  accumulators: usize,
  rowBytes: usize,
  constraint: i32,
  rate: f32,
  ids: usize,
  gradients: usize,
  slots: u32,
  thread: u32,
  threads: u32,
  grain: u32,
  firsts: usize,
  links: usize,
): void {
  // Slots are stored plus one, so that zero ends a chain.
  for (let slot = slots; slot > 0; slot--) {
    const id = load<u32>(ids + 4 * (slot - 1));
    let link = EMPTY;
    if (id !== EMPTY && (id >> grain) % threads === thread) {
      link = load<u32>(firsts + 4 * id);
      store<u32>(firsts + 4 * id, slot);
    }
    store<u32>(links + 4 * (slot - 1), link);
  }
  for (let slot: u32 = 0; slot < slots; slot++) {
    let link = load<u32>(links + 4 * slot);
    if (link === EMPTY) continue;
    const sum = gradients + slot * rowBytes;
    while (link) {
      const other = link - 1;
      addScaled(gradients + other * rowBytes, 1, sum, rowBytes);
      link = load<u32>(links + 4 * other);
      store<u32>(links + 4 * other, EMPTY);
    }
    const id = load<u32>(ids + 4 * slot);
    store<u32>(firsts + 4 * id, 0);
    const squares = dot(sum, sum, rowBytes) / f32(rowBytes / 4);
    const before = load<f32>(accumulators + 4 * id);
    if (squares === 0 || before === Infinity) continue;
    const accumulated = before + squares;
    store<f32>(accumulators + 4 * id, accumulated);
    const row = table + id * rowBytes;
    addScaled(sum, -rate / sqrt(accumulated), row, rowBytes);
    constrainRows(constraint, row, 1, rowBytes);
  }
}
