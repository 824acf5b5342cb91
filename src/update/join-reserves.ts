// Joins what `plain` shards kept in reserve, and finds the pairs that their sums lack or should not have.
import { Labels } from "../core/labels.js";
import { readLabels } from "../formats/stored/label-tensors.js";
import type { Job } from "../indexing/job.js";
import { Lexicon } from "../indexing/lexicon.js";
import { Redirects } from "../indexing/redirects.js";
import { eachPair, hasEntityContext, LISTS, newLists, readRedirects, reserveTensors } from "../indexing/reserve.js";
import { PairCounter } from "../indexing/sparse.js";
import type { Vocabulary } from "../indexing/vocabulary.js";
import type { Attachments } from "../vectors/attachments.js";

/** Weighted pairs, over a vocabulary of only their own labels. */
class Correction {
  readonly #used: number[] = [];
  readonly #ranks: Int32Array;
  readonly #counter: PairCounter;

  constructor(
    job: Job,
    private readonly whole: Vocabulary,
    private readonly sign: number,
  ) {
    this.#ranks = new Int32Array(whole.labels.size).fill(-1);
    this.#counter = new PairCounter(job, whole.labels.size);
  }

  add(row: number, column: number, weight: number): void {
    this.#counter.add(this.#rankOf(row), this.#rankOf(column), weight);
  }

  async finish() {
    const vocabulary: Vocabulary = {
      labels: this.whole.labels.select(this.#used),
      counts: new Uint32Array(this.#used.length),
      kinds: Uint8Array.from(this.#used, (id) => this.whole.kinds[id]),
    };
    return { vocabulary, pairs: await this.#counter.finish(), sign: this.sign };
  }

  #rankOf(id: number): number {
    return this.#ranks[id] < 0 ? (this.#ranks[id] = this.#used.push(id) - 1) : this.#ranks[id];
  }
}

/** A label that any shard has summed stays common. One that is a redirect hands its count to its target. */
async function joinLabels(job: Job, shards: readonly Attachments[]) {
  const lexicon = new Lexicon();
  const redirects = new Redirects(job.spool);
  const parts = [];
  for (const shard of shards) {
    const [counts, kinds, wasRare] = await Promise.all(
      ["counts", "kinds", "rare"].map(async (name) => (await shard.tensor(`reserve.${name}`)).data),
    );
    const ids = Uint32Array.from(await readLabels(shard, "reserve.labels"), (label, at) =>
      wasRare[at] ? lexicon.add(label, kinds[at], counts[at]) : lexicon.describe(label, kinds[at], counts[at]),
    );
    parts.push({ shard, ids, wasRare });
    (await readRedirects(shard))((from, to) => redirects.add(from, to));
  }
  const standsFor = redirects.resolve(lexicon);
  const labels = new Labels();
  for (let id = 0; id < lexicon.size; id++) labels.add(lexicon.labels.list.at(id));
  const counts = lexicon.counts.subarray(0, labels.size).map((count, id) => (standsFor[id] === id ? count : 0));
  const isRare = Uint8Array.from(counts, (count, id) => +(count < job.settings.minCount && !lexicon.described[id]));
  const whole: Vocabulary = { labels, counts, kinds: lexicon.kinds.subarray(0, labels.size) };
  return { whole, isRare, standsFor, redirects, parts };
}

/**
 * `whole` has every label's count, `standsFor` the label that each one redirects to, and `tensors` the joint reserve.
 * The `corrections` add the pairs that are common enough by now, and swap each context that is a redirect for its target.
 */
export async function joinReserves(job: Job, shards: readonly Attachments[]) {
  const { whole, isRare, standsFor, redirects, parts } = await joinLabels(job, shards);
  const [released, withdrawn] = [1, -1].map((sign) => new Correction(job, whole, sign));
  const lists = newLists();
  for (const [index, { shard, ids, wasRare }] of parts.entries()) {
    await job.step("joining rare labels", index / parts.length);
    for (const name of LISTS) {
      const list = lists[name];
      eachPair(await shard.words(`reserve.${name}`), (first, second, weight) => {
        const row = standsFor[ids[first]];
        const column = standsFor[ids[second]];
        const isTwoPairs = name !== "directed" && first !== second;
        const wasSummed = !wasRare[first] && !wasRare[second];
        const isMoved = row !== ids[first] || column !== ids[second];
        if (wasSummed && isMoved) {
          withdrawn.add(row, ids[second], weight);
          if (isTwoPairs) withdrawn.add(column, ids[first], weight);
        }
        // An article's link to itself counts for nothing.
        if (name === "links" && row === column) return;
        const isSummed = !isRare[row] && !isRare[column];
        if (isSummed && (isMoved || !wasSummed)) {
          released.add(row, column, weight);
          if (isTwoPairs) released.add(column, row, weight);
        }
        if (!isSummed || hasEntityContext(name, whole.kinds, row, column)) {
          list.add(row, column, isTwoPairs && row === column ? 2 * weight : weight);
        }
      });
    }
  }
  const corrections = [await released.finish(), await withdrawn.finish()].filter(({ pairs }) => pairs.length > 0);
  return { whole, standsFor, corrections, tensors: reserveTensors(whole, isRare, lists, redirects) };
}
