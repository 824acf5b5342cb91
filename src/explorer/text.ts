// Labels, numbers and errors as the page shows them.
import type { Labels, ModelName } from "../browser/index.js";
import { localName } from "../core/iri.js";
import { grouped } from "../core/numbers.js";

export const MODELS: Record<ModelName, string> = {
  se: "Structured Embeddings",
  transe: "TransE",
  rotate: "RotatE",
  complex: "ComplEx",
};

export const shown = (label: string, name?: string): string => name ?? (localName(label) || label);

export const shownAt = (labels: Labels, id: number): string => shown(labels.at(id), labels.nameOf(id));

export const counted = (count: number, one: string, many = `${one}s`): string =>
  `${grouped(count)} ${count === 1 ? one : many}`;

/** A chance is never rounded to certainty. */
export function percent(share: number): string {
  return share > 0.995 ? ">99%" : share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;
}

/** The library's advice names the command line's flags. */
const SETTINGS = { "--dim": "Dimensions", "--encoding": "Encoding", "--skip-bad-lines": "Skip bad lines" };

export function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  // The page has no disk to keep partitions on.
  const message = error.message.replace(/, or [a-z ]*--partitions/, "");
  if (error instanceof RangeError && /alloc|memory|array length/i.test(message))
    return "There is not enough memory for this. Try a smaller graph, or fewer dimensions.";
  const [flag, title] = Object.entries(SETTINGS).find(([name]) => message.includes(name)) ?? [];
  return flag ? `${message} In this page, ${flag} is “${title}”, under Settings.` : message;
}
