import type { Cursor, Stretch } from "./recipe.js";

/** Training runs in this many stages. Through each, the rate falls by an equal part. */
export const STAGES = 40;

/** The stages' ends, where a count of updates is the budget. */
export function evenEnds(updates: number): number[] {
  return Array.from({ length: STAGES }, (_, stage) => Math.ceil((updates * (stage + 1)) / STAGES));
}

/** The rest of the stages from `first` to `last`. Only the final end is strict: at the others, a round may run over. */
export function stretchOf(ends: readonly number[], first: number, last: number, cursor: Cursor): Stretch {
  return {
    pass: 0,
    cursor,
    until: ends[last],
    limit: ends[STAGES - 1] ?? Number.MAX_SAFE_INTEGER,
    from: { updates: ends[first - 1] ?? 0, rate: 1 - first / STAGES },
    to: { updates: ends[last], rate: 1 - (last + 1) / STAGES },
  };
}

/** So many updates from the start of a pass, while the rate goes between two shares of the settings'. */
export function passOf(pass: number, updates: number, from: number, to: number): Stretch {
  const ramp = { from: { updates: 0, rate: from }, to: { updates, rate: to } };
  return { pass, cursor: { batches: 0, updates: 0 }, until: updates, limit: updates, ...ramp };
}

export const LAST_PASS = 1;
/** The share of the starting rate at which the last pass begins. */
const LAST_PASS_RATE = 0.3;

export const lastPassOf = (updates: number, cursor: Cursor): Stretch => ({
  ...passOf(LAST_PASS, updates, LAST_PASS_RATE, 0),
  cursor,
});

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
