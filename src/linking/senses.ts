import { withRoom } from "../core/arrays.js";
import { Labels } from "../core/labels.js";
import { NO_PHRASE, Phrases } from "./dictionary.js";
import { PairIds } from "./pair-ids.js";
import { formOf, MOST_PHRASE_LENGTH } from "./spelling.js";

/** A sense with more links keeps an even sample of them as its examples. */
const MOST_EXAMPLES = 128;

/** Each number's sum with all before it, after a leading zero. */
function startsOf(sizes: Uint32Array): Uint32Array {
  const starts = new Uint32Array(sizes.length + 1);
  for (let at = 0; at < sizes.length; at++) starts[at + 1] = starts[at] + sizes[at];
  return starts;
}

/** Collects spellings with their targets, and lays them out as a dictionary's columns. */
export class Senses {
  readonly phrases = new Phrases(new Labels());
  /** A phrase and a form. */
  readonly #spellings = new PairIds();
  /** A spelling and a target. */
  readonly #ids = new PairIds();
  #links: Uint32Array = new Uint32Array(0);
  /** How often `add` found no room. */
  refused = 0;

  constructor(private readonly most = Infinity) {}

  get size(): number {
    return this.#ids.size;
  }

  get full(): boolean {
    return this.size >= this.most;
  }

  /** The sense's id. It is −1 where the text has no words or too many, or there is no room. */
  add(text: string, target: number): number {
    if (this.full) this.refused++;
    const phrase = this.full || text.length > MOST_PHRASE_LENGTH ? NO_PHRASE : this.phrases.add(text);
    return phrase === NO_PHRASE ? -1 : this.addForm(phrase, formOf(text), target);
  }

  addForm(phrase: number, form: number, target: number): number {
    return this.#ids.add(this.#spellings.add(phrase, form), target);
  }

  count(sense: number, links: number): void {
    this.#links = withRoom(this.#links, sense + 1);
    this.#links[sense] += links;
  }

  phraseOf(sense: number): number {
    return this.#spellings.first(this.#ids.first(sense));
  }

  /**
   * Merges the senses whose targets stand for one entity, and orders them by phrase. Call `addExample` for all of each
   * sense's links, to fill the examples. One call may stand for several `links`.
   */
  order(standsFor: Uint32Array) {
    const [ids, spellings] = [this.#ids, this.#spellings];
    const links = withRoom(this.#links, ids.size);
    const redirected = standsFor.some((entity, id) => entity !== id);
    const merged = redirected ? new PairIds() : ids;
    const totals = new Uint32Array(ids.size);
    const mergedIds = totals.map((_, id) => (redirected ? merged.add(ids.first(id), standsFor[ids.second(id)]) : id));
    mergedIds.forEach((id, sense) => (totals[id] += links[sense]));

    const sizes = new Uint32Array(this.phrases.size);
    for (let id = 0; id < merged.size; id++) sizes[spellings.first(merged.first(id))]++;
    const senseStarts = startsOf(sizes);
    const order = new Uint32Array(merged.size);
    const ends = senseStarts.slice();
    for (let id = 0; id < merged.size; id++) order[ends[spellings.first(merged.first(id))]++] = id;
    const byCount = (a: number, b: number) => totals[b] - totals[a] || a - b;
    sizes.forEach((size, phrase) => size > 1 && order.subarray(senseStarts[phrase], ends[phrase]).sort(byCount));
    const places = new Uint32Array(merged.size);
    order.forEach((id, place) => (places[id] = place));

    const counts = order.map((id) => totals[id]);
    const exampleStarts = startsOf(counts.map((count) => Math.min(count, MOST_EXAMPLES)));
    const [articles, neighbors] = [0, 1].map(() => new Uint32Array(exampleStarts[counts.length]));
    const met = new Float64Array(counts.length);
    function addExample(sense: number, article: number, around: number, standingFor: number): void {
      const place = places[mergedIds[sense]];
      const step = Math.min(1, MOST_EXAMPLES / counts[place]);
      const first = exampleStarts[place] + Math.floor(met[place] * step);
      const end = Math.min(exampleStarts[place + 1], exampleStarts[place] + (met[place] += standingFor) * step);
      for (let at = first; at < end; at++) {
        articles[at] = article;
        neighbors[at] = around;
      }
    }
    const targets = order.map((id) => merged.second(id));
    const forms = order.map((id) => spellings.second(merged.first(id)));
    return { senseStarts, targets, forms, counts, exampleStarts, articles, neighbors, addExample };
  }
}
