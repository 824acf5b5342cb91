// What the tasks that test classes share: reading the types, and making sure that the vectors never saw them.
import { InputError } from "../core/errors.js";
import type { Files } from "../core/io.js";
import { Random } from "../core/random.js";
import { BadLines } from "../formats/bytes/bad-lines.js";
import { loadPairs, SUBCLASS } from "../formats/sets/class-pairs.js";
import { idsOf, rowOf } from "../vectors/table.js";
import { entityLabel } from "../vectors/titles.js";
import type { Vectors } from "../vectors/vectors.js";
import { accuracySection, type Assessment, type AssessOptions, summarize } from "./assessment.js";
import { Lexicon } from "./lexicon.js";
import { Taxonomy } from "./taxonomy.js";

export const DRAWN_QUESTIONS = 5000;

export interface TypedEntities {
  taxonomy: Taxonomy;
  /** Completes the result of questions on these entities. `credits` has each question's class and what it earned. */
  summarize(credits: [name: string, credit: number][]): Assessment;
}

/**
 * Accumulated vectors record their sources, and an export of them still has its classes' vectors. A graph that gave
 * types as plain facts has most of the classes among its entities.
 */
function sawTypes(vectors: Vectors, types: [string, string][]): boolean {
  const { sources, input } = vectors.metadata as { sources?: string[]; input?: { tokens?: number } };
  if (sources ? sources.includes("classes") : idsOf(vectors, "class").length > 0) return true;
  // Text links to "City" and "Person" whatever it is told of types.
  if (vectors.kinds && input?.tokens !== 0) return false;
  const classes = [...new Set(types.map(([, type]) => type))];
  const { labels, kinds } = vectors;
  // A model of RDF has a class's whole IRI, where a file of types may have `dbo:Band` or `Band`.
  const held = classes.filter((type) => (kinds ? labels.find(entityLabel(type)) : labels.lookup(type)) >= 0);
  return 2 * held.length > classes.length;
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
    const tree = await loadPairs(files, options.classes, SUBCLASS, { ...options, badLines });
    tree!((child, parent) => parents.push([child, parent]));
    if (parents.length === 0) throw new InputError("The class tree is empty. Give a class and its parent a line.");
    notes.push(...badLines.examples);
  }
  const lexicon = new Lexicon(vectors, options.kind ?? "entity", options.commonest);
  const taxonomy = new Taxonomy(types, parents, (term) => lexicon.find(term));
  if (!(taxonomy.coverage > 0)) throw new InputError(`The vectors hold none of the ${taxonomy.typed} typed entities.`);

  const seenTypes = sawTypes(vectors, types);
  if (seenTypes) {
    const fault = "These vectors were made with their entities' types, so the score says nothing of unseen ones.";
    if (!options.allowSeenTypes) throw new InputError(`${fault} Make them without, or pass --allow-seen-types.`);
    notes.push(fault);
  }
  return {
    taxonomy,
    summarize(credits) {
      const byClass = new Map<string, number[]>();
      for (const [name, credit] of credits) byClass.getOrInsert(name, []).push(credit);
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
