import type { Labels } from "../core/labels.js";
import { mix } from "../core/random.js";

/** 64 bits from the label and the seed alone, so that runs over other text give it the same index vector. */
export function indexKey(label: string, seed: number): [number, number] {
  let low = mix(seed + 1);
  let high = mix(~seed);
  for (let at = 0; at < label.length; at++) {
    low = mix(low + label.charCodeAt(at));
    high = mix(high ^ low) + 1;
  }
  return [low, high];
}

export function indexKeys(labels: Labels, seed: number): Uint32Array {
  const keys = new Uint32Array(2 * labels.size);
  for (let id = 0; id < labels.size; id++) keys.set(indexKey(labels.at(id), seed), 2 * id);
  return keys;
}
