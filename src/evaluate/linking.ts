import { InputError } from "../core/errors.js";
import { mean } from "../core/numbers.js";
import { hasDictionary } from "../linking/dictionary.js";
import { createLinker, type Linker } from "../linking/linker.js";
import { type Assessment, type Task } from "./assessment.js";
import { ContextTest } from "./context-recall.js";
import { faultFinder, type GoldText, readGoldTexts, spanKey } from "./linked-set.js";

/** Counts of mentions. */
class Tally {
  /** Whose entity the dictionary has, and has among the candidates of their phrase. */
  known = 0;
  candidate = 0;
  /** That are right when they are given, and when they get their phrase's commonest target. */
  right = 0;
  commonest = 0;
  /** That the linker found itself: rightly, and wrongly. */
  found = 0;
  faults = 0;

  constructor(private readonly linker: Linker) {}

  async add(goldText: GoldText, signal?: AbortSignal): Promise<void> {
    const { linker } = this;
    const { text, links } = goldText;
    const isFault = faultFinder(goldText);
    const gold = new Set(links.map((link) => spanKey(link) + link.label));
    const spans = new Set(links.map(spanKey));
    const given = await linker.link(text, { mentions: links, signal });
    const answers = new Set(given.map((link) => spanKey(link) + link.label));
    for (const link of links) {
      const { candidates } = await linker.lookUp(text.slice(link.start, link.end));
      this.known += +(linker.knowledge.dictionary.entities.find(link.label) >= 0);
      this.candidate += +candidates.some(({ label }) => label === link.label);
      this.commonest += +(candidates[0]?.label === link.label);
      this.right += +answers.has(spanKey(link) + link.label);
    }
    for (const link of await linker.link(text, { signal })) {
      if (gold.has(spanKey(link) + link.label)) this.found++;
      else if (spans.has(spanKey(link)) || isFault(link.label)) this.faults++;
    }
  }

  figures(mentions: number): Partial<Assessment> & { score: number; covered: number } {
    const { known, candidate, right, commonest, found, faults } = this;
    return {
      score: right / mentions,
      covered: known,
      baseline: commonest / mentions,
      candidates: candidate / mentions,
      ...(candidate > commonest && { errorsRemoved: (right - commonest) / (candidate - commonest) }),
      precision: found / (found + faults || 1),
      recall: found / mentions,
      f1: (2 * found) / (found + faults + mentions),
    };
  }
}

const recallAt = (ranks: number[], depth: number) => mean(ranks.map((rank) => +(rank <= depth)));

/** Links given mentions, finds mentions, and looks for each entity from its context alone. */
export const assessLinking: Task = async (platform, vectors, source, options) => {
  const linker = hasDictionary(vectors) ? await createLinker(platform, vectors, options) : undefined;
  const tally = linker && new Tally(linker);
  const test = new ContextTest(vectors, options);
  const notes: string[] = [];
  let questions = 0;
  for await (const gold of readGoldTexts(platform, source, linker?.knowledge, options, notes)) {
    for (const link of gold.links) test.offer(gold.text, link, link.label);
    await tally?.add(gold, options.signal);
    questions += gold.links.length;
  }
  if (test.answerable + (tally?.known ?? 0) === 0) {
    throw new InputError(`The vectors know none of the entities of the set's ${questions} mentions (coverage 0).`);
  }

  const [ranks, namedRanks] = [await test.ranks(), await test.ranks(true)];
  const withVector = test.answerable / questions;
  const { score, covered, ...figures } = tally?.figures(questions) ?? {
    score: withVector * recallAt(namedRanks, 1),
    covered: test.answerable,
  };
  if (!tally) {
    notes.push(
      "These vectors have no anchor dictionary, so each mention gets the entity nearest to its words and their context. Nor can it be told whether they were made from the set.",
    );
  }
  return {
    measure: "accuracy",
    score,
    coverage: covered / questions,
    questions,
    covered,
    sections: [],
    notes,
    ...figures,
    withVector,
    ...(ranks.length > 0 && {
      recallAt1: recallAt(ranks, 1),
      recallAt10: recallAt(ranks, 10),
      recallAt100: recallAt(ranks, 100),
      namedRecallAt10: recallAt(namedRanks, 10),
    }),
  };
};
