// Fits what each kind of evidence counts for, on text that the vectors have not seen.
import { InputError } from "../core/errors.js";
import type { Files, Source } from "../core/io.js";
import type { RunOptions } from "../core/options.js";
import type { CorpusOptions } from "../formats/corpora/read-corpus.js";
import { choose, type Weighed, weighMentions } from "../linking/decide.js";
import { readKnowledge } from "../linking/knowledge.js";
import { NetworkFitter } from "../linking/network-fitter.js";
import { loadNetwork } from "../linking/network.js";
import { cutPassages } from "../linking/passage.js";
import type { LinkerWeights } from "../linking/weights.js";
import type { Vectors } from "../vectors/vectors.js";
import { type GoldText, readGoldTexts, spanKey } from "./linked-set.js";

/** Texts past this many characters are not read. */
const MOST_CHARACTERS = 2 ** 25;
const LEAST_CHOICES = 200;
/** How sure a link is depends on less, and is fitted on this many mentions. */
const MOST_VERDICTS = 40_000;

export async function fitLinker(
  files: Files,
  vectors: Vectors,
  source: Source,
  options: RunOptions & CorpusOptions = {},
): Promise<LinkerWeights> {
  const knowledge = await readKnowledge(vectors, options);
  const { entities } = knowledge.dictionary;
  const texts: GoldText[] = [];
  let characters = 0;
  for await (const gold of readGoldTexts(files, source, knowledge, options)) {
    texts.push(gold);
    if ((characters += gold.text.length) > MOST_CHARACTERS) break;
  }

  /** Calls back with each mention, and the label of the set's link there. */
  async function visit(
    given: boolean,
    each: (weighed: Weighed, label: string | undefined, gold: GoldText) => void,
    enough = () => false,
  ) {
    for (const gold of texts) {
      if (enough()) return;
      options.signal?.throwIfAborted();
      const labels = new Map(gold.links.map((link) => [spanKey(link), link.label]));
      for await (const cut of cutPassages([gold.text], given ? gold.links : undefined)) {
        weighMentions(knowledge, cut, (weighed) => {
          const { start: from, end } = weighed.mention;
          each(weighed, labels.get(spanKey({ start: cut.offset + from, end: cut.offset + end })), gold);
        });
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
  const candidates = await choices.fit();
  const network = await loadNetwork(candidates, options);

  async function fitConfidence(given: boolean) {
    const verdicts = new NetworkFitter();
    await visit(
      given,
      (weighed, label, gold) => {
        const { entity, confidence } = choose(knowledge, weighed, network);
        const answer = entities.at(entity);
        if (label !== undefined || gold.isFault(answer)) verdicts.add([confidence], +(answer !== label));
      },
      () => verdicts.size > MOST_VERDICTS,
    );
    return verdicts.fit();
  }
  return { candidates, given: await fitConfidence(true), found: await fitConfidence(false) };
}
