// The proposal's primary test: is a link's target among the entities nearest to the words around it? It needs no dictionary.
import { Random } from "../core/random.js";
import { Contexts } from "../linking/contexts.js";
import { Passage } from "../linking/passage.js";
import { detached, type Span } from "../linking/spans.js";
import type { Vectors } from "../vectors/vectors.js";
import type { AssessOptions } from "./assessment.js";
import { Lexicon } from "./lexicon.js";

/** How many entities are listed for each question. */
const DEEPEST_RANK = 100;
const QUESTIONS = 5000;
/** How much text on each side is sure to hold the near words. In UTF-16 units. */
const REACH = 400;

interface Question extends Span {
  text: string;
  answer: number;
}

/** Keeps an even sample of the mentions that it is offered, and asks for their entities. */
export class ContextTest {
  /** How many of the mentions' entities have a vector. */
  answerable = 0;
  readonly #questions: Question[] = [];
  readonly #entities: Lexicon;
  readonly #random: Random;

  constructor(
    private readonly vectors: Vectors,
    private readonly options: AssessOptions,
  ) {
    this.#entities = new Lexicon(vectors, "entity", options.commonest);
    this.#random = new Random(options.seed ?? 0);
  }

  offer(text: string, { start, end }: Span, label: string): void {
    const answer = this.#entities.find(label);
    if (answer < 0) return;
    const most = this.options.questions ?? QUESTIONS;
    const place = this.answerable++ < most ? this.#questions.length : this.#random.below(this.answerable);
    if (place >= most) return;
    const first = Math.max(0, start - REACH);
    const around = detached(text.slice(first, end + REACH));
    this.#questions[place] = { text: around, start: start - first, end: end - first, answer };
  }

  /**
   * Each answer's rank from 1, or Infinity past `DEEPEST_RANK`. With `named`, the mention's own words count as much as
   * its context.
   */
  async ranks(named = false): Promise<number[]> {
    const { vectors, options } = this;
    const contexts = await Contexts.of(vectors, options);
    const { near, title } = contexts.sums;
    const queries = this.#questions.map((question) => {
      const passage = new Passage(question.text, (word) => ({ row: vectors.labels.find(word) }));
      const [from, to] = passage.wordsIn(question);
      passage.sumNear(contexts, near, from, to);
      if (!named) return contexts.read(near);
      contexts.clear(title);
      for (let at = from; at < to; at++) contexts.addWord(title, passage.rows[at]);
      contexts.normalize(title);
      contexts.addSum(near, title);
      return contexts.read(near);
    });
    const found = await (await vectors.space()).nearestToEach(queries, DEEPEST_RANK, this.#entities.ids, options);
    return found.map((scored, at) => {
      const rank = 1 + scored.findIndex(({ id }) => id === this.#questions[at].answer);
      // A context with no known word is equally near to everything.
      return rank > 0 && queries[at].some((value) => value !== 0) ? rank : Infinity;
    });
  }
}
