import type { Machine } from "./machine.js";

export interface Scored {
  id: number;
  score: number;
}

/** The bytes of `count` heaps for `keepBest`. */
export const heapBytes = (count: number, top: number): number => 8 * count * top;

export function clearHeaps(machine: Machine, heaps: number, count: number, top: number): void {
  machine.floats(heaps, 2 * count * top).fill(-Infinity);
}

/** What the heap at `index` holds, best first. */
export function readHeap(machine: Machine, heaps: number, index: number, top: number): Scored[] {
  const scores = machine.floats(heaps + heapBytes(index, top), 2 * top);
  const ids = machine.words(heaps + heapBytes(index, top), 2 * top);
  const entries: Scored[] = [];
  for (let at = 0; at < 2 * top; at += 2) {
    if (scores[at] > -Infinity) entries.push({ id: ids[at + 1], score: scores[at] });
  }
  return entries.sort((a, b) => b.score - a.score || a.id - b.id);
}
