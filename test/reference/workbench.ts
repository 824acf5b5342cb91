import { expect, test } from "vitest";
import { Random } from "../../src/core/random.js";
import { Layout } from "../../src/kernels/layout.js";
import { Machine } from "../../src/kernels/machine.js";

/** A NaN as a float, and far outside any memory as an id. */
const POISON = 0x7fc0dead;
const GUARD_WORDS = 64;
const MEMORY_WORDS = 2 ** 19;

export const BUILDS = ["simd", "scalar"];
export const DIMS = [1, 3, 50, 67];

export const padded = (count) => 8 * Math.ceil(count / 8);
export const times = (length, make) => Array.from({ length }, (_, at) => make(at));

/** Fails unless each number is within `tolerance` of the one at its place. NaN is near nothing. */
export function expectNear(actual, expected, tolerance) {
  const [found, wanted] = [actual, expected].map((values) => [values].flat(Infinity));
  expect(found.length).toBe(wanted.length);
  const at = wanted.findIndex(
    (value, index) => value !== found[index] && !(Math.abs(found[index] - value) <= tolerance),
  );
  if (at >= 0) expect.fail(`Value ${at} is ${found[at]}, which is not within ${tolerance} of ${wanted[at]}.`);
}

/**
 * Memory that is poison wherever a test has put nothing, outputs and scratch space included. So a kernel that reads
 * too far, or leaves padding unwritten, gives NaN. `check` fails if one has written where it may not.
 */
class Workbench {
  #end;
  #guarded = [];

  /** With `isComplex`, the dimension is made even, and each half of a row is padded by itself. */
  constructor(machine, start, dim, isComplex) {
    this.machine = machine;
    this.kernels = machine.kernels;
    this.random = new Random(dim);
    this.dim = isComplex ? dim + (dim % 2) : dim;
    this.width = padded(this.dim);
    this.rowBytes = 4 * this.width;
    const half = this.dim / 2;
    this.places = times(this.dim, (at) => (isComplex && at >= half ? at - half + this.width / 2 : at));
    this.#end = start;
    machine.words(start, MEMORY_WORDS).fill(POISON);
    this.space(0);
  }

  /** Room for a kernel to write. */
  space(words) {
    const at = this.#end;
    this.#end += 4 * (padded(words) + GUARD_WORDS);
    this.#guard(at + 4 * words, (this.#end - at) / 4 - words);
    return at;
  }

  /** A layout that hands out `space`. */
  get layout() {
    return { words: (count) => this.space(count), bytes: (count) => this.space(count / 4) };
  }

  /** Random float32 values from −size to size. */
  vector(length = this.dim, size = 1) {
    return times(length, () => Math.fround(size * (2 * this.random.fraction() - 1)));
  }

  vectors(count, size = 1) {
    return times(count, () => this.vector(this.dim, size));
  }

  /** These put values in memory and return where. A kernel may change them only if they are `writable`. */
  floats(values, options) {
    return this.words(new Uint32Array(Float32Array.from(values).buffer), options);
  }

  words(values, { writable = false } = {}) {
    const at = this.space(values.length);
    this.machine.words(at, values.length).set(values);
    if (!writable) this.#guard(at, values.length);
    return at;
  }

  rows(vectors, options) {
    const values = new Float32Array(vectors.length * this.width);
    vectors.forEach((vector, row) =>
      vector.forEach((value, at) => (values[row * this.width + this.places[at]] = value)),
    );
    return this.floats(values, options);
  }

  /** A matrix, with the rows of zeros that make it square in memory. Other parameters are one row, and stay so. */
  square(parameters, isMatrix) {
    return isMatrix ? times(this.width, (row) => parameters[row] ?? times(this.dim, () => 0)) : parameters;
  }

  readFloats(at, count) {
    return Array.from(this.machine.floats(at, count));
  }

  readWords(at, count) {
    return Array.from(this.machine.words(at, count));
  }

  /** Rows without their padding, which must be zero. */
  readRows(at, count) {
    return times(count, (row) => {
      const values = this.readFloats(at + row * this.rowBytes, this.width);
      const vector = this.places.map((place) => values[place]);
      for (const place of this.places) values[place] = 0;
      if (values.some((value) => value !== 0)) expect.fail(`The padding of row ${row} is not zero.`);
      return vector;
    });
  }

  check() {
    for (const [at, before] of this.#guarded) {
      if (Buffer.compare(before, this.machine.bytes(at, before.length))) expect.fail(`The bytes from ${at} changed.`);
    }
  }

  #guard(at, words) {
    this.#guarded.push([at, this.machine.bytes(at, 4 * words).slice()]);
  }
}

/** One test that runs `body` on a new workbench, for each build and each awkward dimension. */
export function kernelTest(name, body, { isComplex = false, dims = DIMS } = {}) {
  test.for(BUILDS.flatMap((build) => dims.map((dim) => [build, dim])))(`${name} (%s, d = %i)`, async ([build, dim]) => {
    const layout = new Layout("The test", "");
    const start = layout.words(MEMORY_WORDS);
    const bench = new Workbench(await Machine.start(layout, { kernels: build }), start, dim, isComplex);
    body(bench);
    bench.check();
  });
}
