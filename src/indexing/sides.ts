// The word just before a label and the word just after it, as two contexts apart. They tell what a word can stand in for.
import type { Job } from "./job.js";
import { HIDDEN, NONE, WORD } from "./lexicon.js";
import { type Matrix, PairCounter, RowReader } from "./sparse.js";
import { idOf, Tag, tagOf, type Tape } from "./tape.js";
import type { Vocabulary } from "./vocabulary.js";

/** Only the commonest words are such contexts. More of them cost time, and add nothing. */
const SIDED_WORDS = 8192;

/** Adds two hidden labels for each common word: `the _` for what follows it, and then `_ the` for what it follows. */
export function withSides({ labels, counts, kinds }: Vocabulary): Vocabulary {
  const sides = new Int32Array(kinds.length).fill(NONE);
  for (let id = 0, words = 0; id < kinds.length && words < SIDED_WORDS; id++) {
    if (kinds[id] !== WORD) continue;
    sides[id] = labels.add(`${labels.at(id)} _`);
    labels.add(`_ ${labels.at(id)}`);
    words++;
  }
  const longer = { labels, counts: new Uint32Array(labels.size), kinds: new Uint8Array(labels.size).fill(HIDDEN) };
  longer.counts.set(counts);
  longer.kinds.set(kinds);
  return { ...longer, sides };
}

/** How often each label is followed by each other. An entity stands beside its anchor, and does not part two words. */
async function countFollowers(job: Job, tape: Tape, labels: number): Promise<Matrix> {
  const counter = new PairCounter(job, labels);
  let word = NONE;
  let entity = NONE;
  const addBlock = (entries: Int32Array) => {
    for (let at = 0; at < entries.length; at++) {
      const id = idOf(entries[at]);
      const tag = tagOf(entries[at]);
      if (tag <= Tag.link && id !== NONE) {
        if (word !== NONE) counter.add(word, id);
        if (entity !== NONE && tag === Tag.word) counter.add(entity, id);
      }
      if (tag !== Tag.anchorWord) entity = tag === Tag.link ? id : NONE;
      if (tag !== Tag.link) word = tag < Tag.link ? id : NONE;
    }
  };
  for (const { entries, fraction } of tape.replay()) {
    addBlock(entries);
    await job.step("counting sides", fraction);
  }
  return counter.finish();
}

/** Each pair is there both ways. The rows of the hidden labels come last, in pieces of their own. */
export async function countSides(job: Job, tape: Tape, { labels, sides }: Vocabulary): Promise<Matrix> {
  if (!sides) return [];
  const followers = await countFollowers(job, tape, labels.size);
  const [outward, back] = [0, 1].map(() => new PairCounter(job, labels.size));
  function add(label: number, side: number, count: number): void {
    outward.add(label, side, count);
    back.add(side, label, count);
  }
  for (const [done, piece] of followers.entries()) {
    await job.step("sorting sides", done / followers.length);
    for (const rows = new RowReader(job, [piece], true); rows.next();) {
      const { row, words, floats, start, end } = rows;
      for (let at = start; at < end; at += 2) {
        if (sides[row] !== NONE) add(words[at], sides[row], floats[at + 1]);
        if (sides[words[at]] !== NONE) add(row, sides[words[at]] + 1, floats[at + 1]);
      }
    }
  }
  return [...(await outward.finish()), ...(await back.finish())];
}
