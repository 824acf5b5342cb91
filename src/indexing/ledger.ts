// Which documents and facts vectors have been made from, so that an update counts none of them twice.
import { type Graph, selectFacts } from "../graph/graph.js";
import { type Document, isRedirect, type Page } from "../text/document.js";
import { type Digest, hasDigest, knownStart, loadDigest, partsOf } from "../vectors/digests.js";
import type { Pairs } from "../formats/sets/class-pairs.js";
import type { Material } from "./corpus.js";

/** A class's parent adds nothing itself, and is needed again for the types that come with it. */
const SUBCLASS = /(subClassOf|P279)$/;

export class Ledger {
  #fresh = new Float64Array(1024);
  #freshCount = 0;
  /** Documents, facts and types that an earlier run had. */
  repeats = 0;
  /** Whether the pages were read to their end. */
  isRead = false;

  private constructor(
    private readonly digest: Digest,
    private readonly earlier: Float64Array,
  ) {}

  static async start(earlier: Float64Array = new Float64Array(0)): Promise<Ledger> {
    return new Ledger(await loadDigest(), earlier);
  }

  get fresh(): Float64Array {
    return this.#fresh.subarray(0, this.#freshCount);
  }

  /** The material less what an earlier run had. What repeats within this run stays. */
  sift({ pages, graph, types, ...rest }: Material): Material {
    const siftTypes: Pairs = (visit) => types!((entity, type) => this.#admits(entity, type) && visit(entity, type));
    return {
      ...rest,
      pages: this.#siftPages(pages),
      graph: graph && this.#siftGraph(graph),
      types: types && siftTypes,
    };
  }

  isNewFact(head: string, relation: string, tail: string): boolean {
    return !SUBCLASS.test(relation) && !hasDigest(this.earlier, this.digest([head, relation, tail]));
  }

  #admits(...parts: string[]): boolean {
    const digest = this.digest(parts);
    const isFresh = !hasDigest(this.earlier, digest);
    if (!isFresh) this.repeats++;
    else {
      if (this.#freshCount === this.#fresh.length) {
        const grown = new Float64Array(2 * this.#freshCount);
        grown.set(this.#fresh);
        this.#fresh = grown;
      }
      this.#fresh[this.#freshCount++] = digest;
    }
    return isFresh;
  }

  async *#siftPages(pages: AsyncIterable<Page>): AsyncGenerator<Page> {
    for await (const page of pages) {
      const unseen = isRedirect(page) ? page : await this.#unseen(page);
      if (unseen) yield unseen;
    }
    this.isRead = true;
  }

  /** Plain text, which alone has no list of links, grows by lines at its end. Blank ones are nothing new. */
  async #unseen(page: Document): Promise<Document | undefined> {
    const known = page.links || this.earlier.length === 0 ? 0 : await knownStart(this.earlier, page.text);
    const text = page.text.slice(known);
    const whole = text.trim() === "" && known > 0 ? { ...page, text: page.text.slice(0, known) } : page;
    return this.#admits(...partsOf(whole)) ? { ...page, text } : undefined;
  }

  #siftGraph(graph: Graph): Graph {
    const { entities, facts } = graph;
    const relations = [...graph.relations];
    const isNeeded = relations.map((relation) => SUBCLASS.test(relation));
    const admits = (at: number) =>
      isNeeded[facts[at + 1]] ||
      this.#admits(entities.at(facts[at]), relations[facts[at + 1]], entities.at(facts[at + 2]));
    return { ...graph, facts: selectFacts(facts, (index) => admits(3 * index)) };
  }
}
