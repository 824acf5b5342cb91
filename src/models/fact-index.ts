import { Answers } from "../graph/answers.js";
import type { Facts } from "../graph/graph.js";

/** The whole index costs about this many passes over the facts. */
const PASSES = 12;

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
  about(anchors: Iterable<number>): Answers {
    if (this.#whole || ++this.#asked > PASSES) return this.whole;
    const wanted = new Uint8Array(this.entityCount);
    for (const anchor of anchors) wanted[anchor] = 1;
    return Answers.of(this.lists, this.entityCount, wanted);
  }
}
