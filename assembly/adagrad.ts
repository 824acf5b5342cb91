import { constrainRows } from "./constraints";
import { FETCHED_ROWS, addScaled, fetchRow } from "./rows";
import { dot } from "./sums";

/** Marks a slot that holds no gradient. */
const EMPTY: u32 = 0xffffffff;

/** Adds to a slot's gradient those of the later slots in its chain, and empties them. */
function sumChain(gradients: usize, rowBytes: usize, links: usize, slot: u32): void {
  for (let link = load<u32>(links + 4 * slot); link;) {
    const other = link - 1;
    addScaled(gradients + other * rowBytes, 1, gradients + slot * rowBytes, rowBytes);
    link = load<u32>(links + 4 * other);
    store<u32>(links + 4 * other, EMPTY);
  }
}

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
  // A step is a long chain of waits. Short loops over a few rows let the waits of several overlap.
  for (let slot: u32 = 0; slot < slots;) {
    // The slots that lead a chain are listed over the links that have been read.
    const first = links + 4 * slot;
    let end = first;
    for (; slot < slots && end < first + 4 * FETCHED_ROWS; slot++) {
      if (load<u32>(links + 4 * slot) === EMPTY) continue;
      sumChain(gradients, rowBytes, links, slot);
      store<u32>(end, slot);
      end += 4;
    }
    for (let at = first; at < end; at += 4) {
      const id = load<u32>(ids + 4 * load<u32>(at));
      fetchRow(table + id * rowBytes, rowBytes);
      fetchRow(gradients + load<u32>(at) * rowBytes, rowBytes);
      fetchRow(accumulators + 4 * id, 4);
      store<u32>(firsts + 4 * id, 0);
    }
    let moved = first;
    for (let at = first; at < end; at += 4) {
      const leader = load<u32>(at);
      const sum = gradients + leader * rowBytes;
      const accumulator = accumulators + 4 * load<u32>(ids + 4 * leader);
      const squares = dot(sum, sum, rowBytes) / f32(rowBytes / 4);
      if (squares === 0 || load<f32>(accumulator) === Infinity) continue;
      store<f32>(accumulator, load<f32>(accumulator) + squares);
      store<u32>(moved, leader);
      moved += 4;
    }
    for (let at = first; at < moved; at += 4) {
      const id = load<u32>(ids + 4 * load<u32>(at));
      const factor = -rate / sqrt(load<f32>(accumulators + 4 * id));
      addScaled(gradients + load<u32>(at) * rowBytes, factor, table + id * rowBytes, rowBytes);
    }
    for (let at = first; at < moved; at += 4) {
      constrainRows(constraint, table + load<u32>(ids + 4 * load<u32>(at)) * rowBytes, 1, rowBytes);
    }
  }
}
