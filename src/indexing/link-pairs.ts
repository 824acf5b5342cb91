// Pairs of entities to fit relatedness on. Two taken at random hardly ever have a link in common.
import type { Random } from "../core/random.js";
import type { Links } from "./relatedness.js";
import { IdRows } from "./knowledge.js";

/** The shares of pairs that are the ends of one link, and that are any two. The rest are linked from one place. */
const LINKED = 0.15;
const RANDOM = 0.25;

/** Draws pairs from a set of entities, by the links that lead to them from anywhere. */
export class PairSampler {
  private constructor(
    private readonly includes: (id: number) => boolean,
    readonly members: Uint32Array,
    /** Each source's targets are `targets` from `starts[source]` up to `starts[source + 1]`. */
    private readonly starts: Uint32Array,
    private readonly targets: Uint32Array,
    /** The same for each member's sources. */
    private readonly sourceStarts: Uint32Array,
    private readonly sources: Uint32Array,
  ) {}

  static async of(labels: number, links: Links, includes: (id: number) => boolean): Promise<PairSampler> {
    const rows = new IdRows();
    await links((from, to) => includes(to) && rows.push(from, to));
    const [starts, targets] = groupBy(rows.ids, 0, labels);
    const [sourceStarts, sources] = groupBy(rows.ids, 1, labels);
    const members = new Uint32Array(labels).map((_, id) => id).filter((id) => sourceStarts[id + 1] > sourceStarts[id]);
    return new PairSampler(includes, members, starts, targets, sourceStarts, sources);
  }

  /** The ids of `count` pairs, one after another. There must be two members. */
  draw(count: number, random: Random): Uint32Array {
    const { members, starts, targets, sourceStarts, sources } = this;
    const pick = (items: Uint32Array, start = 0, end = items.length) => items[start + random.below(end - start)];
    const ids = new Uint32Array(2 * count);
    for (let at = 0; at < ids.length;) {
      const first = pick(members);
      const source = pick(sources, sourceStarts[first], sourceStarts[first + 1]);
      const kind = random.fraction();
      let second = kind < RANDOM ? pick(members) : pick(targets, starts[source], starts[source + 1]);
      if (kind > 1 - LINKED && this.includes(source)) second = source;
      if (first === second) continue;
      ids[at++] = first;
      ids[at++] = second;
    }
    return ids;
  }
}

/** For each id in one column of the pairs, where its partners start; and the partners. */
function groupBy(pairs: Int32Array, column: number, labels: number): [starts: Uint32Array, partners: Uint32Array] {
  const starts = new Uint32Array(labels + 1);
  for (let at = column; at < pairs.length; at += 2) starts[pairs[at]]++;
  for (let id = 0; id < labels; id++) starts[id + 1] += starts[id];
  const partners = new Uint32Array(pairs.length / 2);
  for (let at = column; at < pairs.length; at += 2) partners[--starts[pairs[at]]] = pairs[at ^ 1];
  return [starts, partners];
}

/** The relatedness of each pair that `draw` gave. */
export function relateAll(ids: Uint32Array, relatedness: (a: number, b: number) => number): number[] {
  return Array.from({ length: ids.length / 2 }, (_, pair) => relatedness(ids[2 * pair], ids[2 * pair + 1]));
}
