// Makes the anchor dictionary. Links wait in the spool until the redirects and the vocabulary are known.
import { withRoom } from "../core/arrays.js";
import { Labels } from "../core/labels.js";
import { mix } from "../core/random.js";
import { type Dictionary, shortTitle, titleText } from "../linking/dictionary.js";
import { Senses } from "../linking/senses.js";
import { formOf } from "../linking/spelling.js";
import type { AnchorLog, LinkBatch } from "./anchor-log.js";
import type { Corpus } from "./corpus.js";
import type { Job } from "./job.js";
import { ENTITY, Lexicon, NONE } from "./lexicon.js";
import { titleLabel } from "./naming.js";
import { countPhrases } from "./phrase-counts.js";
import type { Block } from "./spool.js";

const STAGE = "reading anchors";

/**
 * Says which links to keep, so that about `most` senses are left: those that are commonest, by a table of hashed
 * counts. Where there are no more links than that, all stay.
 */
function commonSenses(log: AnchorLog, most: number): (batch: LinkBatch, at: number) => boolean {
  if (log.links <= most) return () => true;
  const counts = new Uint8Array(16 * most);
  const slotOf = ({ anchors, titles }: LinkBatch, at: number) =>
    mix(mix(formOf(anchors[at])) + formOf(titles[at])) % counts.length;
  const reached = new Float64Array(256);
  for (const batch of log) {
    for (let at = 0; at < batch.anchors.length; at++) {
      const slot = slotOf(batch, at);
      if (counts[slot] < 255) reached[++counts[slot]]++;
    }
  }
  const least = reached.findIndex((senses, count) => count === 255 || (count > 0 && senses <= most / 2));
  return (batch, at) => counts[slotOf(batch, at)] >= least;
}

/** Follows redirects, and gives each entity its own names as senses with no links. */
function resolveTargets({ vocabulary, redirects }: Corpus, targets: Lexicon, senses: Senses, named: Uint32Array) {
  vocabulary.kinds.forEach((kind, id) => kind === ENTITY && targets.add(vocabulary.labels.at(id), ENTITY));
  const standsFor = redirects.resolve(targets);
  const { list } = targets.labels;
  const addName = (label: string, target: number) => senses.add(shortTitle(titleText(label)), target);
  for (let id = 0; id < list.size; id++) if (!named[id]) addName(list.at(id), id);
  for (const [from, to] of redirects) {
    const target = targets.labels.find(to);
    if (target !== NONE) addName(from, target);
  }
  const [bytes, offsets] = list.pack();
  return { entities: Labels.unpack({ bytes, offsets }), standsFor: new Uint32Array(standsFor) };
}

/** Numbers the links' senses. Each block of records has a sense, a document and the neighbours for each link. */
async function readLinks(job: Job, log: AnchorLog, targets: Lexicon, senses: Senses) {
  const keeps = commonSenses(log, job.budget.senses);
  /** By target: one more than the sense in which the anchor is just its title, as half of all anchors are. */
  let named: Uint32Array = new Uint32Array(0);
  function senseOf(anchor: string, title: string): number {
    const target = targets.add(titleLabel(title), ENTITY);
    if (anchor !== title || shortTitle(title) !== title) return senses.add(anchor, target);
    named = withRoom(named, target + 1);
    return (named[target] ||= senses.add(anchor, target) + 1) - 1;
  }
  const blocks: Block[] = [];
  let done = 0;
  let cut = 0;
  for (const batch of log) {
    await job.step(STAGE, done / log.links);
    const { anchors, titles, places } = batch;
    const records = new Int32Array(3 * anchors.length);
    let length = 0;
    for (let at = 0; at < anchors.length; at++) {
      const kept = !senses.full && keeps(batch, at);
      if (!kept) cut++;
      const sense = kept ? senseOf(anchors[at], titles[at]) : NONE;
      if (sense === NONE) continue;
      senses.count(sense, 1);
      records[length++] = sense;
      records[length++] = places[2 * at];
      records[length++] = places[2 * at + 1];
    }
    blocks.push(job.spool.put(records.subarray(0, length)));
    done += anchors.length;
  }
  return { blocks, named, cut };
}

/** There is none where the corpus has no entities. `cutAnchors` counts the links and names that did not fit. */
export async function makeDictionary(
  job: Job,
  corpus: Corpus,
): Promise<{ dictionary?: Dictionary; cutAnchors: number }> {
  const targets = new Lexicon();
  const senses = new Senses(job.budget.senses);
  const { blocks, named, cut } = await readLinks(job, corpus.anchors, targets, senses);
  const { entities, standsFor } = resolveTargets(corpus, targets, senses, named);
  const cutAnchors = cut + senses.refused;
  if (senses.size === 0) return { cutAnchors };

  const { phrases } = senses;
  const { addExample, ...columns } = senses.order(standsFor);
  const { seen, articles } = await countPhrases(job, corpus, phrases, targets.labels);
  const linked = new Uint32Array(phrases.size);
  const lastLinked = new Int32Array(phrases.size).fill(NONE);
  for (const block of blocks) {
    const records = job.spool.words(block);
    for (let at = 0; at < records.length; at += 3) {
      const phrase = senses.phraseOf(records[at]);
      const document = records[at + 1];
      addExample(records[at], articles[document], records[at + 2], 1);
      linked[phrase] += +(lastLinked[phrase] !== document);
      lastLinked[phrase] = document;
    }
    job.spool.free(block);
  }
  linked.forEach((count, phrase) => (seen[phrase] = Math.max(seen[phrase], count)));
  return { dictionary: { entities, standsFor, phrases, linked, seen, ...columns }, cutAnchors };
}
