import { add, fromBits, addWords, larger, mul, shiftLeft, splat, sub, toBits } from "./lanes";
import { SIGNED } from "./pairs";

/** 2ˣ for x ≤ 0, to 4 parts in a million. It stops falling at 2⁻⁶⁰, so that what follows meets no denormals. */
export function exp2(x: Lane): Lane {
  const rounder = splat(SIGNED);
  const clamped = larger(splat(-60), x);
  const whole = add(clamped, rounder);
  const rest = sub(clamped, sub(whole, rounder));
  // A polynomial fitted to 2ˣ between −½ and ½.
  let power = add(splat(0.055917859), mul(rest, splat(0.009570096)));
  power = add(splat(0.24024745), mul(rest, power));
  power = add(splat(0.69312181), mul(rest, power));
  power = add(splat(0.99999926), mul(rest, power));
  return fromBits(addWords(toBits(power), shiftLeft(toBits(whole), 23)));
}
