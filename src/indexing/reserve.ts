// `plain` keeps the counts of the labels that are too rare for a vector, since more text may make them common enough.
// With those, vectors that grew are the vectors of one run over everything.
import { withRoom } from "../core/arrays.js";
import { Labels } from "../core/labels.js";
import { labelTensors, readLabels } from "../formats/stored/label-tensors.js";
import type { Tensor } from "../formats/stored/tensors.js";
import type { Attachments } from "../vectors/attachments.js";
import type { Job } from "./job.js";
import { HIDDEN } from "./lexicon.js";
import type { SourceName } from "./settings.js";
import type { Counts } from "./sources.js";
import { type Matrix, MatrixWriter, PairCounter, RowReader, RowSums } from "./sparse.js";
import type { Vocabulary } from "./vocabulary.js";

/** In these sources each label is its context's context, so a pair is stored once. */
const MUTUAL_SOURCES: readonly SourceName[] = ["window", "links"];
const LISTS = ["mutual", "directed"] as const;

/** Rows laid out as in a piece of a sparse matrix: a label, a length, and that many contexts, each with its weight. */
class PairList {
  #words = new Uint32Array(0);
  #floats = new Float32Array(0);
  #length = 0;
  #rowAt = -1;

  add(row: number, column: number, weight: number): void {
    if (this.#length + 4 > this.#words.length) {
      this.#words = withRoom(this.#words, this.#length + 4);
      this.#floats = new Float32Array(this.#words.buffer);
    }
    if (this.#words[this.#rowAt] !== row) {
      this.#words[(this.#rowAt = this.#length)] = row;
      this.#length += 2;
    }
    this.#words[this.#rowAt + 1]++;
    this.#words[this.#length++] = column;
    this.#floats[this.#length++] = weight;
  }

  get tensor(): Tensor {
    return { shape: [this.#length], data: this.#words.subarray(0, this.#length) };
  }
}

function eachPair(words: Uint32Array, visit: PairList["add"]): void {
  const floats = new Float32Array(words.buffer, words.byteOffset, words.length);
  for (let at = 0; at < words.length;) {
    const row = words[at];
    const end = Math.min(words.length, at + 2 + 2 * words[at + 1]);
    for (at += 2; at < end; at += 2) visit(row, words[at], floats[at + 1]);
  }
}

const newLists = () => ({ mutual: new PairList(), directed: new PairList() });

function reserveTensors({ labels, counts, kinds }: Vocabulary, isRare: Uint8Array, lists: ReturnType<typeof newLists>) {
  const column = (data: Tensor["data"]): Tensor => ({ shape: [labels.size], data });
  return {
    ...labelTensors("reserve.labels", labels),
    "reserve.counts": column(counts),
    "reserve.kinds": column(kinds),
    "reserve.rare": column(isRare),
    "reserve.mutual": lists.mutual.tensor,
    "reserve.directed": lists.directed.tensor,
  };
}

/** Takes the rare labels out of the vocabulary, and their pairs out of the counts, which are used up. */
export async function setRareAside(job: Job, whole: Vocabulary, all: Counts) {
  const common = whole.labels.size - (whole.rare ?? 0);
  const lists = newLists();
  const counts: Counts = {};
  const sums = new RowSums(common);
  for (const [source, matrix] of Object.entries(all) as [SourceName, Matrix][]) {
    await job.step("setting rare labels aside");
    const isMutual = MUTUAL_SOURCES.includes(source);
    const list = isMutual ? lists.mutual : lists.directed;
    const weight = job.settings.weights[source];
    const writer = new MatrixWriter(job, common);
    for (const rows = new RowReader(job, matrix); rows.next();) {
      const { row, words, floats, start, end } = rows;
      for (let at = start; at < end; at += 2) {
        if (row < common && words[at] < common) sums.add(words[at], floats[at + 1]);
        else if (!isMutual || row >= words[at]) list.add(row, words[at], weight * floats[at + 1]);
      }
      writer.write(row, sums);
    }
    for (const piece of matrix) job.spool.free(piece);
    if (writer.flush().length > 0) counts[source] = writer.pieces;
  }
  const labels = new Labels();
  for (let id = 0; id < common; id++) labels.add(whole.labels.at(id));
  const vocabulary: Vocabulary = {
    labels,
    counts: whole.counts.subarray(0, common),
    kinds: whole.kinds.subarray(0, common),
  };
  const tensors = reserveTensors(whole, new Uint8Array(whole.labels.size).fill(1, common), lists);
  return { vocabulary, counts, tensors };
}

async function joinLabels(shards: readonly Attachments[], minCount: number) {
  const labels = new Labels();
  const places: Uint32Array[] = [];
  for (const shard of shards) {
    places.push(Uint32Array.from(await readLabels(shard, "reserve.labels"), (label) => labels.add(label)));
  }
  const counts = new Uint32Array(labels.size);
  const kinds = new Uint8Array(labels.size).fill(HIDDEN);
  const isRare = new Uint8Array(labels.size).fill(1);
  for (const [index, shard] of shards.entries()) {
    const [count, kind, rare] = await Promise.all(
      ["counts", "kinds", "rare"].map(async (name) => (await shard.tensor(`reserve.${name}`)).data),
    );
    places[index].forEach((id, at) => {
      counts[id] = Math.min(counts[id] + count[at], 0xffffffff);
      kinds[id] = Math.min(kinds[id], kind[at]);
      if (!rare[at] || counts[id] >= minCount) isRare[id] = 0;
    });
  }
  return { whole: { labels, counts, kinds }, isRare, places };
}

/**
 * Joins the shards' reserves. The pairs whose labels are both common enough by now are `released`, already weighted
 * and over a `vocabulary` of their own. `tensors` holds the rest, and `whole` has every label's count.
 */
export async function joinReserves(job: Job, shards: readonly Attachments[]) {
  const { whole, isRare, places } = await joinLabels(shards, job.settings.minCount);
  const used: number[] = [];
  const ranks = new Int32Array(isRare.length).fill(-1);
  const rankOf = (id: number) => (ranks[id] < 0 ? (ranks[id] = used.push(id) - 1) : ranks[id]);
  const counter = new PairCounter(job, isRare.length);
  const lists = newLists();
  for (const [index, ids] of places.entries()) {
    await job.step("joining rare labels", index / shards.length);
    for (const name of LISTS) {
      const list = lists[name];
      eachPair((await shards[index].tensor(`reserve.${name}`)).data as Uint32Array, (first, second, weight) => {
        const row = ids[first];
        const column = ids[second];
        if (isRare[row] || isRare[column]) list.add(row, column, weight);
        else if (name === "mutual" && row !== column) counter.addBothWays(rankOf(row), rankOf(column), weight);
        else counter.add(rankOf(row), rankOf(column), weight);
      });
    }
  }
  const vocabulary: Vocabulary = {
    labels: whole.labels.select(used),
    counts: new Uint32Array(used.length),
    kinds: Uint8Array.from(used, (id) => whole.kinds[id]),
  };
  return { whole, vocabulary, released: await counter.finish(), tensors: reserveTensors(whole, isRare, lists) };
}
