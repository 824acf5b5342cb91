import { InputError } from "../core/errors.js";
import { mean } from "../core/numbers.js";
import { Random } from "../core/random.js";
import { readTypeSet } from "../formats/sets/class-sets.js";
import { commonest } from "../formats/tables/dialect.js";
import { rowOf } from "../vectors/table.js";
import type { Task } from "./assessment.js";
import type { Taxonomy } from "./taxonomy.js";
import { DRAWN_QUESTIONS, typedEntities } from "./typed-entities.js";

const NEIGHBORS = 10;

/** Whether the most specific class that all the neighbours share is one of the entity's, and not the root. */
function isRecognized(taxonomy: Taxonomy, entity: number, [first, ...rest]: number[]): boolean {
  const shared = taxonomy.classesOf(first).find((id) => rest.every((other) => taxonomy.classesOf(other).includes(id)));
  return shared !== undefined && !taxonomy.isRoot(shared) && taxonomy.classesOf(entity).includes(shared);
}

/** How often an entity's nearest typed neighbours tell its class: by what they all share, and by their vote. */
export const assessClasses: Task = async (platform, vectors, source, options) => {
  const { content: set, notes } = await readTypeSet(platform, source, options);
  const types =
    "types" in set
      ? set.types
      : set.clusters.flatMap(({ name, members }) => members.map((member): [string, string] => [member, name]));
  const { taxonomy, summarize } = await typedEntities(platform, vectors, types, notes, options);
  const { entities } = taxonomy;
  const k = options.neighbors ?? NEIGHBORS;
  if (entities.length <= k) {
    throw new InputError(`The vectors hold ${entities.length} typed entities: too few for ${k} neighbours each.`);
  }

  const asked = [...new Random(options.seed ?? 0).shuffle(entities.slice())].slice(
    0,
    options.questions ?? DRAWN_QUESTIONS,
  );
  const space = await vectors.space();
  const rows = asked.map((id) => rowOf(vectors, id));
  const neighbors = (await space.nearestToEach(rows, k + 1, entities, options)).map((scored, at) =>
    scored.flatMap(({ id }) => (id === asked[at] ? [] : id)).slice(0, k),
  );

  const ownClass = (id: number) => taxonomy.ownClass(id);
  const winner = (ids: ArrayLike<number>) => commonest(Array.from(ids, ownClass)).value;
  const largest = winner(entities);
  return {
    ...summarize(
      asked.map((id, at) => [taxonomy.classes.at(ownClass(id)), Number(isRecognized(taxonomy, id, neighbors[at]))]),
    ),
    vote: mean(asked.map((id, at) => Number(winner(neighbors[at]) === ownClass(id)))),
    majority: mean(asked.map((id) => Number(largest === ownClass(id)))),
  };
};
