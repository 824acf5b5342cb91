import { InputError, UnknownLabelError } from "./errors.js";
import { localName } from "./iri.js";
import type { Labels } from "./labels.js";
import { fold, nearest, toLabel } from "./spelling.js";
import { StringSet } from "./string-set.js";

/** An error lists all the labels of a table as small as this. */
const MOST_LISTED = 12;

/** Finds the label that a user's text stands for, among labels that do not change meanwhile. */
export class LabelSearch {
  /** The ids that each folded name, alias and local name may stand for. Built once a text is no label itself. */
  #others?: { keys: StringSet; ids: (number | number[])[] };

  constructor(private readonly labels: Labels) {}

  /** −1 for what is unknown or ambiguous. */
  lookup(typed: string): number {
    const ids = this.#meanings(toLabel(typed));
    return ids.length === 1 ? ids[0] : -1;
  }

  /** `dropped` is how many of the source's labels were left out. */
  resolve(typed: string, kind: string, dropped: number): number {
    if (typeof typed !== "string") throw new InputError(`The ${kind} must be a string, not ${String(typed)}.`);
    const { labels } = this;
    const label = toLabel(typed);
    const ids = this.#meanings(label);
    if (ids.length === 1) return ids[0];

    const isUnknown = ids.length === 0;
    const close = isUnknown
      ? nearest(label, labels.size, (id) => [labels.at(id), ...this.#otherSpellings(id)])
      : ids.slice(0, 5);
    const choices = close.map((id) => `"${labels.at(id)}"${labels.nameOf(id) ? ` (${labels.nameOf(id)})` : ""}`);
    const sentences = [isUnknown ? `Unknown ${kind} "${typed}".` : `The ${kind} "${typed}" fits ${ids.length} labels.`];
    if (close.length > 0) sentences.push(`Did you mean ${choices.join(" or ")}?`);
    else if (labels.size <= MOST_LISTED) sentences.push(`There are: ${[...labels].join(", ")}.`);
    else sentences.push("None is spelt like it, so check that this is the right file.");
    if (isUnknown && dropped > 0) {
      sentences.push(`It may be among the ${dropped} left out as rare, by a filter or for want of a training fact.`);
    }
    const suggestions = close.map((id) => labels.at(id));
    throw new UnknownLabelError(sentences.join(" "), typed, suggestions);
  }

  #otherSpellings(id: number): string[] {
    const { labels } = this;
    const aliases = labels.aliasesOf(id);
    const locals = [labels.at(id), ...aliases].map((each) => toLabel(localName(each) ?? ""));
    return [...locals, labels.nameOf(id) ?? "", ...aliases].filter(Boolean);
  }

  /** Every id that the text may stand for, by the most exact reading that fits any. */
  #meanings(text: string): number[] {
    const id = this.labels.findIri(text);
    if (id >= 0) return [id];
    this.#others ??= this.#indexOthers();
    const ids = [this.#others.ids[this.#others.keys.find(fold(text))] ?? []].flat();
    const sameCase = ids.filter((id) => this.#otherSpellings(id).includes(text));
    return sameCase.length > 0 ? sameCase : ids;
  }

  #indexOthers() {
    const keys = new StringSet();
    const ids: (number | number[])[] = [];
    for (let id = 0; id < this.labels.size; id++) {
      for (const spelling of this.#otherSpellings(id)) {
        const key = keys.add(fold(spelling));
        const earlier = ids[key] ?? id;
        if (typeof earlier === "number") ids[key] = earlier === id ? id : [earlier, id];
        else if (earlier.at(-1) !== id) earlier.push(id);
      }
    }
    return { keys, ids };
  }
}
