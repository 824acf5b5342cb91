import { withRoom } from "../core/arrays.js";
import { Answers } from "../graph/answers.js";
import type { Facts } from "../graph/graph.js";

/** The whole index costs about this many passes over the facts. */
const PASSES = 12;
/** The facts of so few entities are picked out first, which saves the index its two slower passes over all. */
const FEW_ANCHORS = 64;

/** The facts with a wanted entity at either end. */
export function factsAbout(facts: Facts, wanted: Uint8Array): Facts {
  let about: Facts = new Uint32Array(0);
  let end = 0;
  for (let at = 0; at < facts.length; at += 3) {
    if (!(wanted[facts[at]] | wanted[facts[at + 2]])) continue;
    about = withRoom(about, end + 3);
    for (let word = 0; word < 3; word++) about[end++] = facts[at + word];
  }
  return about.subarray(0, end);
}

/** Facts by query. A pass over them serves each of the first few questions, and only then is the whole index built. */
export class FactIndex {
  #whole?: Answers;
  #asked = 0;

  constructor(
    private readonly lists: readonly Facts[],
    private readonly entityCount: number,
  ) {}

  get whole(): Answers {
    return (this.#whole ??= Answers.of(this.lists, this.entityCount));
  }

  /** An index that covers at least the queries that start from these entities. */
  about(anchors: ArrayLike<number> & Iterable<number>): Answers {
    if (this.#whole || ++this.#asked > PASSES) return this.whole;
    const wanted = new Uint8Array(this.entityCount);
    for (const anchor of anchors) wanted[anchor] = 1;
    const lists = anchors.length > FEW_ANCHORS ? this.lists : this.lists.map((facts) => factsAbout(facts, wanted));
    return Answers.of(lists, this.entityCount, wanted);
  }
}
