// The graph models and their losses as their papers write them: float64, unpadded, and one value at a time.
// A vector is an array, a matrix an array of its rows, and a complex vector has all its real parts first.

export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const dot = (a, b) => sum(a.map((value, at) => value * b[at]));
export const transposed = (rows) => rows[0].map((_, column) => rows.map((row) => row[column]));
export const plus = (a, b, factor = 1) => a.map((value, at) => value + factor * b[at]);

const moduli = (x) => x.slice(0, x.length / 2).map((re, at) => Math.hypot(re, x[at + x.length / 2]));

function complexProduct(x, r) {
  const half = x.length / 2;
  const [re, im] = [x.slice(0, half), x.slice(half)];
  return [
    ...re.map((a, at) => a * r[at] - im[at] * r[at + half]),
    ...re.map((a, at) => a * r[at + half] + im[at] * r[at]),
  ];
}

/** Parameters are always an array of rows: `dim` for a matrix, and otherwise one. */
export const OPERATORS = {
  matrix: (x, rows) =>
    rows[0].map((_, column) => x.reduce((total, value, row) => total + value * rows[row][column], 0)),
  translation: (x, [r]) => plus(x, r),
  complex: (x, [r]) => complexProduct(x, r),
};

export const COMPARATORS = { l1: (q, c) => -sum(plus(q, c, -1).map(Math.abs)), dot };

export const CONSTRAINTS = {
  none: (x) => x,
  unitLength: (x) => x.map((value) => value && value / Math.hypot(...x)),
  unitCircle: (x) => x.map((value, at) => value && value / moduli(x)[at % (x.length / 2)]),
};

/** A candidate's score. `near` are the parameters of the query's direction, and `far` those of the other. */
export const SCORES = {
  se: (anchor, near, candidate, far) =>
    COMPARATORS.l1(OPERATORS.matrix(anchor, near), OPERATORS.matrix(candidate, far)),
  transe: (anchor, near, candidate) => COMPARATORS.l1(OPERATORS.translation(anchor, near), candidate),
  rotate: (anchor, near, candidate) => COMPARATORS.l1(OPERATORS.complex(anchor, near), candidate),
  complex: (anchor, near, candidate) => dot(OPERATORS.complex(anchor, near), candidate),
};

/** N3: Σ|z|³ */
export const cubes = (x) => sum(moduli(x).map((modulus) => modulus ** 3));

/** `rivals` are pairs of a score and a weight. */
export function crossEntropy(answer, rivals, sharpness) {
  return Math.log(1 + sum(rivals.map(([score, weight]) => weight * Math.exp(sharpness * (score - answer)))));
}

/** The gradient of `loss()` by central differences, in the shape of `values`: nested arrays that it reads. */
export function finiteDifferences(loss, values, step = 1e-7) {
  return values.map((value, at) => {
    if (Array.isArray(value)) return finiteDifferences(loss, value, step);
    values[at] = value + step;
    const above = loss();
    values[at] = value - step;
    const below = loss();
    values[at] = value;
    return (above - below) / (2 * step);
  });
}
