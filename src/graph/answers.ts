import { lowerBound } from "../core/arrays.js";
import type { Facts } from "./graph.js";
import { directionOf, Side } from "./queries.js";

/** Facts indexed by query: for an entity and a direction, the sorted entities at the other end. */
export class Answers {
  private constructor(
    /** An anchor's entries lie from `starts[anchor]` up to `starts[anchor + 1]`, by direction and then by answer. */
    readonly starts: Uint32Array,
    readonly directions: Uint32Array,
    readonly answers: Uint32Array,
  ) {}

  /** A fact that is in several lists is indexed once. With `wanted`, only anchors that it marks are. */
  static of(lists: readonly (Facts | undefined)[], entityCount: number, wanted?: Uint8Array): Answers {
    const eachEntry = (visit: (anchor: number, direction: number, answer: number) => void) => {
      for (const facts of lists) {
        for (let at = 0; facts && at < facts.length; at += 3) {
          const head = facts[at];
          const tail = facts[at + 2];
          if (!wanted || wanted[head]) visit(head, directionOf(facts[at + 1], Side.tail), tail);
          if (!wanted || wanted[tail]) visit(tail, directionOf(facts[at + 1], Side.head), head);
        }
      }
    };
    const starts = new Uint32Array(entityCount + 1);
    eachEntry((anchor) => starts[anchor + 1]++);
    for (let anchor = 0; anchor < entityCount; anchor++) starts[anchor + 1] += starts[anchor];

    // One 64-bit key an entry, so that the engine's own numeric sort orders each anchor's entries.
    const keys = new BigUint64Array(starts[entityCount]);
    const halves = new Uint32Array(keys.buffer);
    const next = starts.slice();
    eachEntry((anchor, direction, answer) => {
      const at = 2 * next[anchor]++;
      halves[at] = answer;
      halves[at + 1] = direction;
    });

    const directions = new Uint32Array(keys.length);
    const answers = new Uint32Array(keys.length);
    let size = 0;
    for (let anchor = 0, from = 0; anchor < entityCount; anchor++) {
      const to = starts[anchor + 1];
      if (to - from > 1) keys.subarray(from, to).sort();
      for (let at = 2 * from; at < 2 * to; at += 2) {
        if (at > 2 * from && halves[at] === halves[at - 2] && halves[at + 1] === halves[at - 1]) continue;
        answers[size] = halves[at];
        directions[size++] = halves[at + 1];
      }
      starts[anchor + 1] = size;
      from = to;
    }
    return new Answers(starts, directions.subarray(0, size), answers.subarray(0, size));
  }

  /** The query's answers, sorted. It is a view, not a copy. */
  to(anchor: number, direction: number): Uint32Array {
    const end = this.starts[anchor + 1];
    const first = lowerBound(this.directions, direction, this.starts[anchor], end);
    return this.answers.subarray(first, lowerBound(this.directions, direction + 1, first, end));
  }

  has(anchor: number, direction: number, answer: number): boolean {
    const end = this.starts[anchor + 1];
    const first = lowerBound(this.directions, direction, this.starts[anchor], end);
    const last = lowerBound(this.directions, direction + 1, first, end);
    const at = lowerBound(this.answers, answer, first, last);
    return at < last && this.answers[at] === answer;
  }
}

/** Marks the entities that these queries start from, for `Answers.of`. */
export function anchorsOf(queries: Uint32Array, entityCount: number): Uint8Array {
  const marks = new Uint8Array(entityCount);
  for (let at = 0; at < queries.length; at += 3) marks[queries[at]] = 1;
  return marks;
}
