// The built-in kernels, with one replaced. docs/kernels.md walks through it.
export * from "../../assembly/index";

/** values *= factor, with two vectors in each turn of the loop. `bytes` is always a multiple of 32. */
export function scaleValues(values: usize, bytes: usize, factor: f32): void {
  const scale = f32x4.splat(factor);
  for (let at = values; at < values + bytes; at += 32) {
    v128.store(at, f32x4.mul(scale, v128.load(at)));
    v128.store(at, f32x4.mul(scale, v128.load(at, 16)), 16);
  }
}
