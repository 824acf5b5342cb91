import { add, addWords, broadcast, fromBits, larger, mul, shiftLeft, sub, toBits } from "./lanes";
import { SIGNED } from "./pairs";

const ROUNDER = memory.data<f32>([SIGNED]);
const FLOOR = memory.data<f32>([-60]);
/** A polynomial fitted to 2ˣ between −½ and ½, from its constant term on. */
const TERMS = memory.data<f32>([0.99999926, 0.69312181, 0.24024745, 0.055917859, 0.009570096]);

/** 2ˣ for x ≤ 0, to 4 parts in a million. It stops falling at 2⁻⁶⁰, so that what follows meets no denormals. */
export function exp2(x: Lane): Lane {
  const rounder = broadcast<Lane>(ROUNDER);
  const clamped = larger(broadcast<Lane>(FLOOR), x);
  const whole = add(clamped, rounder);
  const rest = sub(clamped, sub(whole, rounder));
  let power = add(broadcast<Lane>(TERMS + 12), mul(rest, broadcast<Lane>(TERMS + 16)));
  power = add(broadcast<Lane>(TERMS + 8), mul(rest, power));
  power = add(broadcast<Lane>(TERMS + 4), mul(rest, power));
  power = add(broadcast<Lane>(TERMS), mul(rest, power));
  return fromBits(addWords(toBits(power), shiftLeft(toBits(whole), 23)));
}
