import type { Facts } from "../graph/graph.js";
import type { Machine } from "../kernels/machine.js";
import type { Team } from "../kernels/team.js";

/** How far a pass over some facts has come. With the seed, it decides all that is drawn next. */
export interface Cursor {
  batches: number;
  updates: number;
}

/** A stretch of training. The rate, as a share of the settings', falls in a line from `from` to `to`. */
export interface Stretch {
  /** Names the random stream: passes over different facts draw different numbers. */
  pass: number;
  cursor: Cursor;
  /** Rounds start while the updates are below this. */
  until: number;
  /** No update goes past this, even within a round. */
  limit: number;
  from: { updates: number; rate: number };
  to: { updates: number; rate: number };
}

export interface Advance {
  cursor: Cursor;
  /** Summed over the updates. */
  loss: number;
}

/** A sampler, a loss and an optimizer, laid out in a job's memory. */
export interface Recipe {
  /** Sets the optimizer's state to what it starts from. */
  initialize(machine: Machine): void;
  /** The optimizer's state, as a view. */
  state(machine: Machine): Float32Array;
  /** Sets the facts to draw from. */
  load(machine: Machine, facts: Facts): void;
  /** Where a stretch is cut into shorter ones, the weights come out the same. */
  advance(team: Team, stretch: Stretch): Promise<Advance>;
}

export function rateAt({ from, to }: Stretch, updates: number): number {
  return from.rate + ((to.rate - from.rate) * (updates - from.updates)) / (to.updates - from.updates);
}
