// How a relation moves an entity. `scratch` is 0 for exact results; otherwise an operator may round to 16 bits, and
// `count` is a multiple of eight.
import * as complex from "./complex";
import * as matrix from "./matrix";
import * as translation from "./translation";

const MATRIX = 0;
const TRANSLATION = 1;

/** out = the rows, moved by `parameters`. */
export function applyOperator(
  operator: i32,
  parameters: usize,
  rows: usize,
  count: usize,
  rowBytes: usize,
  out: usize,
  scratch: usize,
): void {
  if (operator === MATRIX) matrix.apply(parameters, rows, count, rowBytes, out, scratch);
  else if (operator === TRANSLATION) translation.apply(parameters, rows, count, rowBytes, out);
  else complex.apply(parameters, rows, count, rowBytes, out);
}

/** Adds to the rows' `gradients`, given those of the moved rows. */
export function pullBackOperator(
  operator: i32,
  parameters: usize,
  outGradients: usize,
  count: usize,
  rowBytes: usize,
  gradients: usize,
  scratch: usize,
): void {
  if (operator === MATRIX) matrix.pullBack(parameters, outGradients, count, rowBytes, gradients, scratch);
  else if (operator === TRANSLATION) translation.pullBack(outGradients, count, rowBytes, gradients);
  else complex.pullBack(parameters, outGradients, count, rowBytes, gradients);
}

/** Adds to the parameters' `gradient`, given those of the moved rows. */
export function addOperatorGradient(
  operator: i32,
  rows: usize,
  outGradients: usize,
  count: usize,
  rowBytes: usize,
  gradient: usize,
  scratch: usize,
): void {
  if (operator === MATRIX) matrix.addGradient(rows, outGradients, count, rowBytes, gradient, scratch);
  else if (operator === TRANSLATION) translation.addGradient(outGradients, count, rowBytes, gradient);
  else complex.addGradient(rows, outGradients, count, rowBytes, gradient);
}
