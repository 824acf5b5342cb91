// What the tasks that test classes share: reading the types, and making sure that the vectors never saw them.
import { InputError } from "../core/errors.js";
import type { Files } from "../core/io.js";
import { Random } from "../core/random.js";
import { readPairs } from "../formats/read-lists.js";
import { BadLines } from "../formats/text.js";
import { idsOf, rowOf } from "../vectors/table.js";
import type { Vectors } from "../vectors/vectors.js";
import { accuracySection, type Assessment, type AssessOptions, summarize } from "./assessment.js";
import { Lexicon } from "./lexicon.js";
import { className, Taxonomy } from "./taxonomy.js";

export const DRAWN_QUESTIONS = 5000;

export interface TypedEntities {
  taxonomy: Taxonomy;
  /** Completes the result of questions on these entities. `credits` has each question's class and what it earned. */
  summarize(credits: [name: string, credit: number][]): Assessment;
}

/** Accumulating types gives each class a vector. A graph model that learnt them has most classes among its entities. */
function sawTypes(vectors: Vectors, { classes }: Taxonomy): boolean {
  const tested = (ids: Uint32Array) => ids.filter((id) => classes.find(className(vectors.labels.at(id))) >= 0).length;
  return vectors.kinds ? idsOf(vectors, "class").length > 0 : 2 * tested(idsOf(vectors)) > classes.size;
}

export async function typedEntities(
  files: Files,
  vectors: Vectors,
  types: [string, string][],
  notes: string[],
  options: AssessOptions,
): Promise<TypedEntities> {
  const parents: [string, string][] = [];
  if (options.classes !== undefined) {
    const badLines = new BadLines(options.skipBadLines);
    await readPairs(files, options.classes, (child, parent) => parents.push([child, parent]), { ...options, badLines });
    notes.push(...badLines.examples);
  }
  const lexicon = new Lexicon(vectors, options.kind ?? "entity", options.commonest);
  const taxonomy = new Taxonomy(types, parents, (term) => lexicon.find(term));
  if (!(taxonomy.coverage > 0)) throw new InputError(`The vectors hold none of the ${taxonomy.typed} typed entities.`);

  const seenTypes = sawTypes(vectors, taxonomy);
  if (seenTypes) {
    const fault = "These vectors were made with their entities' types, so the score says nothing of unseen ones.";
    if (!options.allowSeenTypes) throw new InputError(`${fault} Make them without, or pass --allow-seen-types.`);
    notes.push(fault);
  }
  return {
    taxonomy,
    summarize(credits) {
      const byClass = new Map<string, number[]>();
      for (const [name, credit] of credits) if (!byClass.get(name)?.push(credit)) byClass.set(name, [credit]);
      const sections = Array.from(byClass, ([name, earned]) => accuracySection(name, earned.length, earned));
      sections.sort((a, b) => b.questions - a.questions || (a.name < b.name ? -1 : 1));
      return { ...summarize("accuracy", sections, notes), coverage: taxonomy.coverage, seenTypes };
    },
  };
}

/** Questions of up to `size` members of a class and one outsider, as vectors. */
export function drawQuestions(vectors: Vectors, taxonomy: Taxonomy, size: number, options: AssessOptions) {
  const random = new Random(options.seed ?? 0);
  return Array.from({ length: options.questions ?? DRAWN_QUESTIONS }, () => {
    const { name, members, outsider } = taxonomy.draw(random, size);
    return { name, members: members.map((id) => rowOf(vectors, id)), outsider: rowOf(vectors, outsider) };
  });
}
