// Counts which labels occur near which. Going label by label needs one dense row of sums and no hash table.

const WARMED: u32 = 64;

/** Lists the positions of each label in turn. `ends` gets, for each label, where its list ends. */
export function sortPositions(tokens: usize, count: usize, labels: usize, ends: usize, positions: usize): void {
  memory.fill(ends, 0, 4 * labels);
  for (let at: usize = 0; at < count; at++) {
    const id = load<i32>(tokens + 4 * at);
    if (id >= 0) store<u32>(ends + 4 * id, load<u32>(ends + 4 * id) + 1);
  }
  for (let id: usize = 0, start: u32 = 0; id < labels; id++) {
    const size = load<u32>(ends + 4 * id);
    store<u32>(ends + 4 * id, start);
    start += size;
  }
  for (let at: usize = 0; at < count; at++) {
    const id = load<i32>(tokens + 4 * at);
    if (id < 0) continue;
    const slot = load<u32>(ends + 4 * id);
    store<u32>(positions + 4 * slot, at);
    store<u32>(ends + 4 * id, slot + 1);
  }
}

/** Adds one side of a window to `sums`, lists the labels that are new to them at `out`, and returns the list's end. */
function addSide(token: usize, step: isize, weights: usize, window: usize, sums: usize, out: usize): usize {
  for (let weight = weights; weight < weights + 4 * window; weight += 4) {
    token += step;
    const id = load<i32>(token);
    if (id < 0) break;
    const sum = load<f32>(sums + 4 * id);
    store<f32>(sums + 4 * id, sum + load<f32>(weight));
    // Whether a label is new cannot be predicted, so it is always written and only sometimes kept.
    store<i32>(out, id);
    out += usize(reinterpret<i32>(sum) === 0) << 3;
  }
  return out;
}

/** Reads the edges of some windows, so that the waits for memory overlap. The result only keeps the reads alive. */
function warm(tokens: usize, positions: usize, slot: u32, endSlot: u32, window: usize): i32 {
  let mixed = 0;
  for (; slot < endSlot; slot++) {
    const position = load<u32>(positions + 4 * slot);
    mixed ^=
      load<i32>(tokens + 4 * (position - min<u32>(position, window))) ^ load<i32>(tokens + 4 * (position + window));
  }
  return mixed;
}

/** Writes the rows from `firstRow` up to `endRow` as a piece of a sparse matrix, and returns its bytes. */
export function countWindows(
  tokens: usize,
  positions: usize,
  ends: usize,
  firstRow: usize,
  endRow: usize,
  weights: usize,
  window: usize,
  sums: usize,
  piece: usize,
): usize {
  let header = piece;
  let slot: u32 = firstRow > 0 ? load<u32>(ends + 4 * (firstRow - 1)) : 0;
  const endSlot = load<u32>(ends + 4 * (endRow - 1));
  for (let row = firstRow; row < endRow; row++) {
    let out = header + 8;
    for (const end = load<u32>(ends + 4 * row); slot < end; slot++) {
      if (slot % WARMED === 0) store<i32>(out, warm(tokens, positions, slot, min(slot + WARMED, endSlot), window));
      const token = tokens + 4 * load<u32>(positions + 4 * slot);
      out = inline.always(addSide(token, -4, weights, window, sums, out));
      out = inline.always(addSide(token, 4, weights, window, sums, out));
    }
    if (out === header + 8) continue;
    for (let entry = header + 8; entry < out; entry += 8) {
      const sum = sums + 4 * load<u32>(entry);
      store<f32>(entry, load<f32>(sum), 4);
      store<f32>(sum, 0);
    }
    store<u32>(header, row);
    store<u32>(header, (out - header) / 8 - 1, 4);
    header = out;
  }
  return header - piece;
}
