// The most that WebAssembly SIMD can do: each of the kernels' inner steps, on twelve registers and with no memory.
import { add, addExcess, addWords, dotPairs, mul } from "../../assembly/lanes";

class FloatProducts {
  step(x: v128, a: v128, b: v128): v128 {
    return add(b, mul(x, a));
  }
}

class PairProducts {
  step(x: v128, a: v128, b: v128): v128 {
    return addWords(b, dotPairs(x, a));
  }
}

class PairExcesses {
  step(x: v128, a: v128, b: v128): v128 {
    return addExcess(b, x, a);
  }
}

/** Each step takes its own last result, so none can be skipped or moved out of the loop. */
function spin<Step>(passes: i32): void {
  const terms = changetype<Step>(0);
  const a = v128.load(0);
  const b = v128.load(16);
  let x0 = v128.load(32);
  let x1 = v128.load(48);
  let x2 = v128.load(64);
  let x3 = v128.load(80);
  let x4 = v128.load(96);
  let x5 = v128.load(112);
  let x6 = v128.load(128);
  let x7 = v128.load(144);
  let x8 = v128.load(160);
  let x9 = v128.load(176);
  let x10 = v128.load(192);
  let x11 = v128.load(208);
  do {
    x0 = terms.step(x0, a, b);
    x1 = terms.step(x1, a, b);
    x2 = terms.step(x2, a, b);
    x3 = terms.step(x3, a, b);
    x4 = terms.step(x4, a, b);
    x5 = terms.step(x5, a, b);
    x6 = terms.step(x6, a, b);
    x7 = terms.step(x7, a, b);
    x8 = terms.step(x8, a, b);
    x9 = terms.step(x9, a, b);
    x10 = terms.step(x10, a, b);
    x11 = terms.step(x11, a, b);
  } while (--passes);
  v128.store(32, x0);
  v128.store(48, x1);
  v128.store(64, x2);
  v128.store(80, x3);
  v128.store(96, x4);
  v128.store(112, x5);
  v128.store(128, x6);
  v128.store(144, x7);
  v128.store(160, x8);
  v128.store(176, x9);
  v128.store(192, x10);
  v128.store(208, x11);
}

export function floatProducts(passes: i32): void {
  spin<FloatProducts>(passes);
}

export function pairProducts(passes: i32): void {
  spin<PairProducts>(passes);
}

export function pairExcesses(passes: i32): void {
  spin<PairExcesses>(passes);
}
