import type { Labels } from "../browser/index.js";
import { pause } from "../browser/pause.js";
import { fold, toLabel } from "../core/spelling.js";
import { shownAt } from "./text.js";

const MOST = 8;
/** Labels are folded ahead this many in a task, up to a limit that keeps their memory small. */
const FOLDED_AT_ONCE = 4096;
const MOST_AHEAD = 500_000;

const folded = new WeakMap<Labels, string[]>();

function foldedOf(labels: Labels): (id: number) => string {
  const texts = folded.getOrInsertComputed(labels, () => Array.from<string>({ length: labels.size }));
  return (id) => (texts[id] ??= fold(shownAt(labels, id)));
}

/** Does in short tasks what the first completion would do in a long one. */
export async function prepareCompletion(labels: Labels, signal: AbortSignal): Promise<void> {
  await pause();
  const textOf = foldedOf(labels);
  for (let id = 0; id < Math.min(labels.size, MOST_AHEAD) && !signal.aborted; id++) {
    if (id % FOLDED_AT_ONCE === 0) await pause();
    textOf(id);
  }
}

/** The very label that was typed; then ids whose text equals it, starts with it and holds it, each in `order`. */
export function complete(labels: Labels, typed: string, order?: Uint32Array): number[] {
  const textOf = foldedOf(labels);
  const wanted = fold(typed.trim());
  const [equal, starting, holding]: number[][] = [[], [], []];
  for (let rank = 0; rank < labels.size && (wanted || rank < MOST); rank++) {
    const id = order?.[rank] ?? rank;
    const text = textOf(id);
    const at = text.indexOf(wanted);
    // An entity of accumulated vectors is found without its colon too.
    const isStart = at === Number(text[0] === ":") || at === 0;
    const list = !isStart ? holding : at + wanted.length === text.length ? equal : starting;
    if (at >= 0 && list.length < MOST) list.push(id);
  }
  const exact = labels.find(toLabel(typed));
  return [...new Set([...(exact < 0 ? [] : [exact]), ...equal, ...starting, ...holding])].slice(0, MOST);
}
