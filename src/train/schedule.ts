import type { Cursor, Stretch } from "./recipe.js";

/** Training runs in this many stages. Through each, the rate falls by an equal part. */
export const STAGES = 40;

/** The stages' ends, where a count of updates is the budget. */
export function evenEnds(updates: number): number[] {
  return Array.from({ length: STAGES }, (_, stage) => Math.ceil((updates * (stage + 1)) / STAGES));
}

/** The rest of a stage. Only the last end is strict: at the others, a round may run over. */
export function stretchOf(ends: readonly number[], stage: number, cursor: Cursor): Stretch {
  return {
    pass: 0,
    cursor,
    until: ends[stage],
    limit: ends[STAGES - 1] ?? Infinity,
    from: { updates: ends[stage - 1] ?? 0, rate: 1 - stage / STAGES },
    to: { updates: ends[stage], rate: 1 - (stage + 1) / STAGES },
  };
}

/** How fast work goes, with the last second or so counting most. */
export class Pace {
  #updates = 0;
  #seconds = 0;

  /** `expected` updates a second stand until some are measured. */
  constructor(private readonly expected: number) {}

  add(updates: number, seconds: number): void {
    const kept = 1 / (1 + seconds);
    this.#updates = kept * this.#updates + updates;
    this.#seconds = kept * this.#seconds + seconds;
  }

  get updatesASecond(): number {
    return this.#seconds > 0 && this.#updates > 0 ? this.#updates / this.#seconds : this.expected;
  }
}
