// Logistic regression of truth on a few signals, as a correction to log-odds that are already there.
import { dot } from "../core/numbers.js";
import { solve } from "../core/solve.js";

/** What a weight costs, for a signal measured in deviations. With few rows, the log-odds stay nearly as they were. */
const RIDGE = 1;
const MOST_STEPS = 50;
const LONGEST_STEP = 1;
const SETTLED = 1e-4;

/** Columns with a value for each row. The first holds the log-odds. */
export type Signals = readonly ArrayLike<number>[];

/** Gives a row's corrected log-odds. */
export type Mix = (signals: Signals, row: number) => number;

/** Fits these rows by Newton's method. Rows of one class teach nothing, and leave the log-odds alone. */
export function fitMix(signals: Signals, truth: ArrayLike<number>, rows: Uint32Array): Mix {
  if (rows.every((row) => truth[row] === truth[rows[0]])) return ([logOdds], row) => logOdds[row];
  const average = (of: (row: number) => number) => rows.reduce((sum, row) => sum + of(row), 0) / rows.length;
  const means = signals.map((signal) => average((row) => signal[row]));
  const deviations = signals.map((signal, k) => Math.sqrt(average((row) => (signal[row] - means[k]) ** 2)) || 1);
  const termsOf = (given: Signals, row: number) => [
    1,
    ...given.map((signal, k) => (signal[row] - means[k]) / deviations[k]),
  ];

  const terms = Array.from(rows, (row) => termsOf(signals, row));
  const weights = terms[0].map(() => 0);
  const size = weights.length;
  for (let step = 0, longest = Infinity; step < MOST_STEPS && longest > SETTLED; step++) {
    const curvatures = new Float64Array(size * size).map((_, at) => (at % (size + 1) === 0 ? RIDGE : 0));
    const change = Float64Array.from(weights, (weight) => RIDGE * weight);
    rows.forEach((row, at) => {
      const own = terms[at];
      const chance = 1 / (1 + Math.exp(-signals[0][row] - dot(weights, own)));
      own.forEach((term, k) => {
        for (let other = 0; other < size; other++)
          curvatures[k * size + other] += chance * (1 - chance) * term * own[other];
        change[k] += (chance - truth[row]) * term;
      });
    });
    solve(curvatures, change, size);
    longest = Math.max(...change.map(Math.abs));
    change.forEach((value, k) => (weights[k] -= value * Math.min(1, LONGEST_STEP / longest)));
  }
  return (given, row) => given[0][row] + dot(weights, termsOf(given, row));
}
