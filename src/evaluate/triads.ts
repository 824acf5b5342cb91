import { type Cluster, readTriadSet, type Triad } from "../formats/sets/class-sets.js";
import { accuracySection, summarize, type Task } from "./assessment.js";
import { termFinder } from "./terms.js";
import { drawQuestions, typedEntities } from "./typed-entities.js";

/** Every member, with every other member and every outlier. */
function triadsOf({ name, members, outliers }: Cluster) {
  const questions = members.flatMap((target) =>
    members.flatMap((near) => (near === target ? [] : outliers.map((far): Triad => [target, near, far]))),
  );
  return { name, questions };
}

/** How often a target is closer to the term of its own class than to the other. A tie earns half. */
export const assessTriads: Task = async (platform, vectors, source, options) => {
  const { content: set, notes } = await readTriadSet(platform, source, options);
  const space = await vectors.space();
  const ask = ([target, ...choices]: Float32Array[]) => {
    const [near, far] = space.compare(target, choices);
    return (1 + Math.sign(near - far)) / 2;
  };

  if ("types" in set) {
    const typed = await typedEntities(platform, vectors, set.types, notes, options);
    const questions = drawQuestions(vectors, typed.taxonomy, 2, options);
    return typed.summarize(questions.map(({ name, members, outsider }) => [name, ask([...members, outsider])]));
  }

  const find = await termFinder(vectors, options);
  const sections = ("triads" in set ? set.triads : set.clusters.map(triadsOf)).map(({ name, questions }) => {
    const credits = questions.flatMap((terms) => {
      const rows = terms.flatMap((term) => find(term) ?? []);
      return rows.length === terms.length ? ask(rows) : [];
    });
    return accuracySection(name, questions.length, credits);
  });
  return summarize("accuracy", sections, notes);
};
