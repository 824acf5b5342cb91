// Fits what each kind of evidence counts for, on text that the vectors have not seen.
import { InputError } from "../core/errors.js";
import type { Files, Source } from "../core/io.js";
import type { RunOptions } from "../core/options.js";
import { Random } from "../core/random.js";
import type { CorpusOptions } from "../formats/corpora/read-corpus.js";
import { choose, type Weighed, weighMentions } from "../linking/decide.js";
import { readKnowledge } from "../linking/knowledge.js";
import { NetworkFitter } from "../linking/network-fitter.js";
import { loadNetwork } from "../linking/network.js";
import { cutPassages } from "../linking/passage.js";
import type { LinkerWeights } from "../linking/weights.js";
import type { Vectors } from "../vectors/vectors.js";
import { faultFinder, type GoldText, readGoldTexts, spanKey } from "./linked-set.js";

/** Texts past this many characters are not read. */
const MOST_CHARACTERS = 2 ** 25;
const LEAST_CHOICES = 200;
/** Networks from different seeds err differently, so their mean errs less. Each slows the linker. */
const CANDIDATE_NETWORKS = 2;
/** How sure a link is depends on less, and is fitted on this many mentions. */
const MOST_VERDICTS = 80_000;
/** The share of a text's sentences that are also learnt from alone. */
const LONE_SHARE = 0.5;
const SENTENCE_END = /(?<=\p{Ll}{2}[.!?]) (?=\p{Lu})|\n/gu;

/** Sentences as texts of their own. Weights that had met only whole articles would misjudge a short text. */
function* someSentences({ text, links }: GoldText, random: Random): Generator<GoldText> {
  let from = 0;
  let next = 0;
  for (const { index: to } of text.matchAll(SENTENCE_END)) {
    const own: GoldText["links"] = [];
    for (; next < links.length && links[next].start < to; next++) {
      const { start, end, label } = links[next];
      if (start >= from && end <= to) own.push({ start: start - from, end: end - from, label });
    }
    if (own.length > 0 && random.fraction() < LONE_SHARE) yield { text: text.slice(from, to), links: own };
    from = to + 1;
  }
}

export async function fitLinker(
  files: Files,
  vectors: Vectors,
  source: Source,
  options: RunOptions & CorpusOptions = {},
): Promise<LinkerWeights> {
  const knowledge = await readKnowledge(vectors, options);
  const { entities } = knowledge.dictionary;
  /** Each text is read whole, and then as some of its sentences. */
  const readings: { whole: GoldText; pieces: GoldText[] }[] = [];
  const random = new Random(0);
  let characters = 0;
  for await (const gold of readGoldTexts(files, source, knowledge, options)) {
    readings.push({ whole: gold, pieces: [gold] }, { whole: gold, pieces: [...someSentences(gold, random)] });
    if ((characters += gold.text.length) > MOST_CHARACTERS) break;
  }

  /** Calls back with each mention, and the label of the set's link there. */
  async function visit(
    given: boolean,
    each: (weighed: Weighed, label: string | undefined, isFault: (label: string) => boolean) => void,
    enough = () => false,
  ) {
    for (const { whole, pieces } of readings) {
      if (enough()) return;
      options.signal?.throwIfAborted();
      const isFault = faultFinder(whole);
      for (const { text, links } of pieces) {
        const labels = new Map(links.map((link) => [spanKey(link), link.label]));
        for await (const cut of cutPassages([text], given ? links : undefined)) {
          weighMentions(knowledge, cut, 0, (weighed) => {
            const { start, end } = weighed.mention;
            each(weighed, labels.get(spanKey({ start: cut.offset + start, end: cut.offset + end })), isFault);
          });
        }
      }
    }
  }

  const choices = new NetworkFitter();
  await visit(true, ({ candidates, evidence }, label) => {
    const answer = candidates.findIndex(({ entity }) => entities.at(entity) === label);
    if (answer >= 0 && candidates.length > 1) choices.add(evidence, answer);
  });
  if (choices.size < LEAST_CHOICES) {
    throw new InputError(
      `Fitting needs ${LEAST_CHOICES} links whose entity is one of several candidates, and the set has ${choices.size}.`,
    );
  }
  const candidates = await choices.fit(CANDIDATE_NETWORKS);
  const network = await loadNetwork(candidates, options);

  async function fitConfidence(given: boolean) {
    const verdicts = new NetworkFitter();
    await visit(
      given,
      (weighed, label, isFault) => {
        const { entity, confidence } = choose(knowledge, weighed, network);
        const answer = entities.at(entity);
        if (label !== undefined || isFault(answer)) verdicts.add([confidence], +(answer !== label));
      },
      () => verdicts.size > MOST_VERDICTS,
    );
    return verdicts.fit();
  }
  return { candidates, given: await fitConfidence(true), found: await fitConfidence(false) };
}
