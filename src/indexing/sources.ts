// The second stage: for each source, how often each label has each context.
import type { Corpus } from "./corpus.js";
import type { Job } from "./job.js";
import { ENTITY, NONE } from "./lexicon.js";
import { nameWords } from "./names.js";
import { linkRelatedness, type Links } from "./relatedness.js";
import { type SourceName, SOURCES } from "./settings.js";
import { countSides } from "./sides.js";
import { type Matrix, PairCounter, RowSums } from "./sparse.js";
import { idOf, Tag, tagOf } from "./tape.js";
import { countWindows } from "./windows.js";

/** Only the sources that are on, and that the input has something for. */
export type Counts = Partial<Record<SourceName, Matrix>>;

type AddPair = (label: number, context: number, count?: number) => void;

/** Calls back with each block of the tape. */
async function replay(job: Job, { tape }: Corpus, stage: string, visit: (entries: Int32Array) => void): Promise<void> {
  for (const { entries, fraction } of tape.replay()) {
    visit(entries);
    await job.step(stage, fraction);
  }
}

async function articleWords(job: Job, corpus: Corpus, add: AddPair): Promise<void> {
  const words = new RowSums(corpus.vocabulary.labels.size);
  let article = NONE;
  const addWord = (word: number, count: number) => add(article, word, count);
  await replay(job, corpus, "counting articles", (entries) => {
    for (let at = 0; at < entries.length; at++) {
      const id = idOf(entries[at]);
      const tag = tagOf(entries[at]);
      if (tag === Tag.document) {
        words.drain(addWord);
        article = id;
      } else if (tag <= Tag.anchorWord && id !== NONE && article !== NONE) words.add(id, 1);
    }
  });
  words.drain(addWord);
}

function anchorWords(job: Job, corpus: Corpus, add: AddPair): Promise<void> {
  let target = NONE;
  return replay(job, corpus, "counting anchors", (entries) => {
    for (let at = 0; at < entries.length; at++) {
      const id = idOf(entries[at]);
      const tag = tagOf(entries[at]);
      if (tag === Tag.link) target = id;
      else if (tag === Tag.anchorWord && id !== NONE && target !== NONE) add(target, id);
    }
  });
}

/** From each article to the entities that it links to. */
export function articleLinks(job: Job, corpus: Corpus): Links {
  return (visit) => {
    let article = NONE;
    return replay(job, corpus, "counting links", (entries) => {
      for (let at = 0; at < entries.length; at++) {
        const id = idOf(entries[at]);
        const tag = tagOf(entries[at]);
        if (tag === Tag.document) article = id;
        else if (tag === Tag.link && id !== NONE && article !== NONE && id !== article) visit(article, id);
      }
    });
  };
}

/** Calls back with two columns of each row in which both labels are in the vocabulary. */
function eachPair(rows: Int32Array, width: number, first: number, second: number, visit: AddPair): void {
  for (let at = 0; at < rows.length; at += width) {
    if (rows[at + first] !== NONE && rows[at + second] !== NONE) visit(rows[at + first], rows[at + second]);
  }
}

/** The relatedness of any two entities, by the articles' links and the graph's facts together. */
export function corpusRelatedness(job: Job, corpus: Corpus, log: (x: number) => number) {
  const links: Links = async (visit) => {
    await articleLinks(job, corpus)(visit);
    eachPair(corpus.knowledge.facts.ids, 4, 0, 3, visit);
  };
  return linkRelatedness(job, corpus.vocabulary.labels.size, links, log);
}

export async function countSources(job: Job, corpus: Corpus, log: (x: number) => number): Promise<Counts> {
  const { weights } = job.settings;
  const { labels, kinds } = corpus.vocabulary;
  const { facts, types } = corpus.knowledge;
  const relatedness = job.settings.relatedness ? await corpusRelatedness(job, corpus, log) : () => 0;
  const counts: Counts = {};
  const windows = weights.window > 0 && corpus.tape.length > 0 ? await countWindows(job, corpus) : [];
  if (windows.length > 0) counts.window = windows;
  const sides = await countSides(job, corpus.tape, corpus.vocabulary);
  if (sides.length > 0) counts.sides = sides;

  for (const source of SOURCES) {
    if (source === "window" || source === "sides" || weights[source] === 0) continue;
    await job.step(`counting ${source}`);
    const counter = new PairCounter(job, labels.size);
    const both: AddPair = (first, second, count) => counter.addBothWays(first, second, count);
    const related: AddPair = (first, second) => both(first, second, 1 + relatedness(first, second));
    // Words learn best from windows alone. Without those they would have no memory, so entities give them one.
    const words: AddPair = counts.window ? (entity, word, count) => counter.add(entity, word, count) : both;
    const count = {
      article: () => articleWords(job, corpus, words),
      anchors: () => anchorWords(job, corpus, words),
      links: () => articleLinks(job, corpus)(related),
      names: () =>
        kinds.forEach((kind, id) => {
          for (const word of kind === ENTITY ? nameWords(labels.at(id)) : []) {
            const context = labels.find(word);
            if (context !== NONE) words(id, context);
          }
        }),
      values: () => eachPair(facts.ids, 4, 0, 3, related),
      classes: () => eachPair(types.ids, 2, 0, 1, both),
      properties() {
        eachPair(facts.ids, 4, 0, 1, both);
        eachPair(facts.ids, 4, 3, 2, both);
      },
    };
    await count[source]();
    const matrix = await counter.finish();
    if (matrix.length > 0) counts[source] = matrix;
  }
  return counts;
}
