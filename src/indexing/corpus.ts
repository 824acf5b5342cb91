// The first stage: documents and facts become label ids. Nothing after it reads the input again.
import { InputError } from "../core/errors.js";
import type { Labels } from "../core/labels.js";
import type { Pairs } from "../formats/sets/class-pairs.js";
import type { Graph } from "../graph/graph.js";
import { type Document, isRedirect, type Page } from "../text/document.js";
import { Tokens } from "../text/tokens.js";
import { AnchorLog } from "./anchor-log.js";
import type { Job } from "./job.js";
import { Knowledge } from "./knowledge.js";
import { ENTITY, Lexicon, NONE } from "./lexicon.js";
import { addNameWords } from "./names.js";
import { titleLabel } from "./naming.js";
import { Redirects } from "./redirects.js";
import { withSides } from "./sides.js";
import { Tag, Tape } from "./tape.js";
import { chooseVocabulary, type Vocabulary } from "./vocabulary.js";

export interface Material {
  /** With their titles normalised. */
  pages: AsyncIterable<Page>;
  graph?: Graph;
  /** Entity and class. */
  types?: Pairs;
  /** Class and parent. */
  classes?: Pairs;
  /** Labels that already have a vector, and so need no minimum count. */
  known?: Labels;
  /** The same, where those vectors were made from text, whose titles are then among them. */
  earlierTitles?: Labels;
  /** Redirects of the text that those vectors were made from. */
  earlierRedirects?: Pairs;
  /** Whether the labels below the minimum count stay, at the end of the vocabulary. */
  withRare?: boolean;
}

export interface Tally {
  documents: number;
  /** Words and links. */
  tokens: number;
  links: number;
  /** How often the rarest labels were forgotten while reading, to stay within the budget. */
  prunings: number;
}

export interface Corpus {
  vocabulary: Vocabulary;
  tape: Tape;
  knowledge: Knowledge;
  redirects: Redirects;
  anchors: AnchorLog;
  tally: Tally;
}

/** Writes documents to the tape. A link yields its entity, and then the words of its anchor. */
class Recorder {
  readonly tally: Tally = { documents: 0, tokens: 0, links: 0, prunings: 0 };
  #text = "";
  #lineEnd = 0;
  #pruneAbove: number;

  constructor(
    private readonly lexicon: Lexicon,
    private readonly tape: Tape,
    private readonly mostLabels: number,
  ) {
    this.#pruneAbove = mostLabels;
  }

  add({ title, text, links = [] }: Document): void {
    const { lexicon, tape, tally } = this;
    tape.write(Tag.document, title ? lexicon.describe(titleLabel(title), ENTITY) : NONE);
    this.#text = text;
    this.#lineEnd = this.#lineEndFrom(0);
    let at = 0;
    for (const [start, end, target] of links) {
      this.#addWords(at, start, Tag.word);
      this.#reach(start);
      tape.write(Tag.link, lexicon.add(titleLabel(target), ENTITY));
      this.#addWords(start, (at = end), Tag.anchorWord);
    }
    this.#addWords(at, text.length, Tag.word);
    tally.documents++;
    tally.links += links.length;
    tally.tokens += links.length;
    if (lexicon.size > this.#pruneAbove) {
      tape.renumber(lexicon.prune(this.mostLabels / 2));
      // Articles are never forgotten, and may by themselves pass the budget.
      this.#pruneAbove = Math.max(this.mostLabels, lexicon.size + this.mostLabels / 2);
      tally.prunings++;
    }
  }

  #addWords(from: number, to: number, tag: number): void {
    const { lexicon, tape } = this;
    let words = 0;
    for (const tokens = new Tokens(this.#text, from, to); tokens.next(); words++) {
      this.#reach(tokens.start);
      tape.write(tag, lexicon.addWord(tokens));
    }
    this.tally.tokens += words;
  }

  /** Writes a break if a line has ended before this offset. */
  #reach(offset: number): void {
    if (offset <= this.#lineEnd) return;
    this.tape.write(Tag.lineBreak, NONE);
    this.#lineEnd = this.#lineEndFrom(offset);
  }

  #lineEndFrom(offset: number): number {
    const end = this.#text.indexOf("\n", offset);
    return end < 0 ? this.#text.length : end;
  }
}

export async function readCorpus(
  job: Job,
  { pages, graph, types, classes, known, earlierTitles, earlierRedirects, withRare }: Material,
): Promise<Corpus> {
  const { settings, budget, spool } = job;
  const lexicon = new Lexicon();
  const tape = new Tape(spool);
  const redirects = new Redirects(spool);
  const anchors = new AnchorLog(spool);
  const recorder = new Recorder(lexicon, tape, budget.lexiconLabels);
  for await (const page of pages) {
    if (isRedirect(page)) redirects.add(titleLabel(page.title), titleLabel(page.redirect));
    else for (const log of [recorder, anchors]) log.add(page);
  }

  await job.step("choosing labels");
  const knowledge = new Knowledge(lexicon, redirects, graph?.entities.prefixes, earlierTitles);
  classes?.((child, parent) => knowledge.addParent(child, parent));
  if (graph) knowledge.addGraph(graph);
  types?.((entity, type) => knowledge.addType(entity, type));
  if (settings.weights.names > 0 && recorder.tally.tokens === 0) addNameWords(lexicon);

  earlierRedirects?.((from, to) => lexicon.labels.find(from) >= 0 && redirects.add(from, to));
  const standsFor = redirects.resolve(lexicon);
  for (let id = 0; known && id < lexicon.size; id++) {
    if (known.find(lexicon.labels.list.at(id)) >= 0) lexicon.described[id] = 1;
  }
  const { vocabulary, ids } = chooseVocabulary(lexicon, standsFor, settings.minCount, withRare);
  if (lexicon.size === 0 && !(known && withRare)) throw new InputError("The input holds no words, links or facts.");
  tape.close(ids);
  knowledge.renumber(ids);
  // An update sums the old vectors of its contexts, and sides have none.
  const hasSides = settings.weights.sides > 0 && recorder.tally.tokens > 0 && !known;
  return {
    vocabulary: hasSides ? withSides(vocabulary) : vocabulary,
    tape,
    knowledge,
    redirects,
    anchors,
    tally: recorder.tally,
  };
}
