import type { Labels } from "../browser/index.js";
import { fold } from "../core/spelling.js";
import { shownAt } from "./text.js";

const MOST = 8;

const folded = new WeakMap<Labels, string[]>();

/** Ids whose text equals what was typed, then those that start with it, then those that hold it, each in `order`. */
export function complete(labels: Labels, typed: string, order?: Uint32Array): number[] {
  const texts = folded.get(labels) ?? [];
  folded.set(labels, texts);
  const wanted = fold(typed.trim());
  const [equal, starting, holding]: number[][] = [[], [], []];
  for (let rank = 0; rank < labels.size && (wanted || rank < MOST); rank++) {
    const id = order?.[rank] ?? rank;
    // An entity of accumulated vectors is found without its colon too.
    const text = (texts[id] ??= fold(shownAt(labels, id)));
    const at = text.indexOf(wanted);
    const isStart = at === Number(text[0] === ":") || at === 0;
    const list = !isStart ? holding : at + wanted.length === text.length ? equal : starting;
    if (at >= 0 && list.length < MOST) list.push(id);
  }
  return [...equal, ...starting, ...holding].slice(0, MOST);
}
