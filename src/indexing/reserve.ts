// What `plain` keeps so that vectors that grew are those of one run over everything. More text may make a rare label
// common enough, or show that an entity's title is a redirect, so the pairs of both stay, and so do the redirects.
import { withRoom } from "../core/arrays.js";
import { Labels } from "../core/labels.js";
import type { Pairs } from "../formats/sets/class-pairs.js";
import { labelTensors, readLabels } from "../formats/stored/label-tensors.js";
import type { Tensor } from "../formats/stored/tensors.js";
import type { Attachments } from "../vectors/attachments.js";
import type { Corpus } from "./corpus.js";
import type { Job } from "./job.js";
import { IdRows } from "./knowledge.js";
import { ENTITY } from "./lexicon.js";
import { isWeighedByRarity } from "./memberships.js";
import type { Redirects } from "./redirects.js";
import type { SourceName } from "./settings.js";
import type { Counts } from "./sources.js";
import { type Matrix, MatrixWriter, RowReader, RowSums } from "./sparse.js";
import type { Vocabulary } from "./vocabulary.js";

/** In the first two sources each label is its context's context, so a pair is stored once. The others share a list. */
export const LISTS = ["window", "links", "directed"] as const;
type ListName = (typeof LISTS)[number];

/** Whether a redirect could change a context of the pair. */
export const hasEntityContext = (list: ListName, kinds: Uint8Array, row: number, column: number): boolean =>
  kinds[column] === ENTITY || (list !== "directed" && kinds[row] === ENTITY);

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

export function eachPair(words: Uint32Array, visit: PairList["add"]): void {
  const floats = new Float32Array(words.buffer, words.byteOffset, words.length);
  for (let at = 0; at < words.length;) {
    const row = words[at];
    const end = Math.min(words.length, at + 2 + 2 * words[at + 1]);
    for (at += 2; at < end; at += 2) visit(row, words[at], floats[at + 1]);
  }
}

export const newLists = () => ({ window: new PairList(), links: new PairList(), directed: new PairList() });

/** Of two redirects for one title, the earlier stays. */
function redirectTensors(redirects: Redirects) {
  const [titles, targets, ids] = [new Labels(), new Labels(), new IdRows()];
  for (const [from, to] of redirects) {
    if (titles.find(from) >= 0) continue;
    titles.add(from);
    ids.push(targets.add(to));
  }
  return {
    ...labelTensors("reserve.redirects", titles),
    ...labelTensors("reserve.targets", targets),
    "reserve.target_ids": { shape: [titles.size], data: Uint32Array.from(ids.ids) },
  };
}

export const readRedirectTitles = (shard: Attachments) => readLabels(shard, "reserve.redirects");

export async function readRedirects(shard: Attachments): Promise<Pairs> {
  const [titles, targets] = [await readRedirectTitles(shard), await readLabels(shard, "reserve.targets")];
  const ids = await shard.words("reserve.target_ids");
  return (visit) => ids.forEach((target, id) => visit(titles.at(id), targets.at(target)));
}

export function reserveTensors(
  { labels, counts, kinds }: Vocabulary,
  isRare: Uint8Array,
  lists: ReturnType<typeof newLists>,
  redirects: Redirects,
) {
  const column = (data: Tensor["data"]): Tensor => ({ shape: [labels.size], data });
  return {
    ...labelTensors("reserve.labels", labels),
    "reserve.counts": column(counts),
    "reserve.kinds": column(kinds),
    "reserve.rare": column(isRare),
    ...Object.fromEntries(LISTS.map((name) => [`reserve.${name}`, lists[name].tensor])),
    ...redirectTensors(redirects),
  };
}

/** Takes the rare labels out of the vocabulary, and their pairs out of the counts, which are used up. */
export async function setRareAside(job: Job, { vocabulary: whole, redirects }: Corpus, all: Counts) {
  const common = whole.labels.size - (whole.rare ?? 0);
  const lists = newLists();
  const counts: Counts = {};
  const sums = new RowSums(common);
  for (const [source, matrix] of Object.entries(all) as [SourceName, Matrix][]) {
    await job.step("setting rare labels aside");
    const name = source === "window" || source === "links" ? source : "directed";
    const hasOwnRecord = isWeighedByRarity(source);
    const weight = job.settings.weights[source];
    const writer = new MatrixWriter(job, common);
    for (const rows = new RowReader(job, matrix, true); rows.next();) {
      const { row, words, floats, start, end } = rows;
      for (let at = start; at < end; at += 2) {
        const column = words[at];
        const isSummed = row < common && column < common;
        if (isSummed) sums.add(column, floats[at + 1]);
        const stays = !isSummed || (!hasOwnRecord && hasEntityContext(name, whole.kinds, row, column));
        if (stays && (name === "directed" || row >= column)) lists[name].add(row, column, weight * floats[at + 1]);
      }
      writer.write(row, sums);
    }
    if (writer.flush().length > 0) counts[source] = writer.pieces;
  }
  const labels = new Labels();
  for (let id = 0; id < common; id++) labels.add(whole.labels.at(id));
  const vocabulary: Vocabulary = {
    labels,
    counts: whole.counts.subarray(0, common),
    kinds: whole.kinds.subarray(0, common),
  };
  const tensors = reserveTensors(whole, new Uint8Array(whole.labels.size).fill(1, common), lists, redirects);
  return { vocabulary, counts, tensors };
}
