import { mean } from "../core/numbers.js";
import { readOutlierSet } from "../formats/sets/class-sets.js";
import type { Space } from "../vectors/space.js";
import { accuracySection, summarize, type Task } from "./assessment.js";
import { termFinder } from "./terms.js";
import { drawQuestions, typedEntities } from "./typed-entities.js";

/** With the outsider, a drawn question has five choices. */
const DRAWN_MEMBERS = 4;

/** Ties share the credit, so vectors that are all alike score as chance does. */
function judge(space: Space, members: Float32Array[], outlier: Float32Array) {
  const [own, ...others] = space.cohesion([outlier, ...members]);
  const above = others.filter((cohesion) => cohesion > own).length;
  const tied = others.filter((cohesion) => cohesion === own).length;
  return {
    credit: above + tied === others.length ? 1 / (1 + tied) : 0,
    position: (above + tied / 2) / others.length,
  };
}

/** How often the outlier is the term that is least like the others (Camacho-Collados and Navigli, 2016). */
export const assessOutliers: Task = async (platform, vectors, source, options) => {
  const { content: set, notes } = await readOutlierSet(platform, source, options);
  const space = await vectors.space();
  const positions: number[] = [];
  const ask = (members: Float32Array[], outlier: Float32Array) => {
    const { credit, position } = judge(space, members, outlier);
    positions.push(position);
    return credit;
  };

  if ("types" in set) {
    const typed = await typedEntities(platform, vectors, set.types, notes, options);
    const questions = drawQuestions(vectors, typed.taxonomy, DRAWN_MEMBERS, options);
    const result = typed.summarize(questions.map(({ name, members, outsider }) => [name, ask(members, outsider)]));
    return { ...result, position: mean(positions) };
  }

  const find = await termFinder(vectors, options);
  const known = (terms: string[]) => terms.flatMap((term) => find(term) ?? []);
  let unknownMembers = 0;
  const sections = set.clusters.map(({ name, members, outliers }) => {
    const rows = known(members);
    unknownMembers += members.length - rows.length;
    const credits = rows.length < 2 ? [] : known(outliers).map((outlier) => ask(rows, outlier));
    return accuracySection(name, outliers.length, credits);
  });
  if (unknownMembers > 0) notes.push(`Members that the vectors lack, left out of their clusters: ${unknownMembers}.`);
  return { ...summarize("accuracy", sections, notes), position: mean(positions) };
};
