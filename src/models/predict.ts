import { OptionError } from "../core/errors.js";
import type { Labels } from "../core/labels.js";
import { checkInteger } from "../core/options.js";
import type { Vocabulary } from "../graph/align.js";
import type { Answers } from "../graph/answers.js";
import { directionOf, Side } from "../graph/queries.js";
import type { Scored } from "../kernels/heaps.js";
import type { Engine } from "./engine.js";

/** Two of the three. */
export interface Question {
  head?: string;
  relation?: string;
  tail?: string;
}

export interface PredictOptions {
  /** How many answers. The default is 10. */
  top?: number;
  /** Leaves out the facts that the model knows. */
  novel?: boolean;
}

export interface Prediction {
  label: string;
  /** Its display name, where it has one. */
  name?: string;
  score: number;
  /** Whether the model was given this fact. */
  known: boolean;
}

type Knowledge = Vocabulary & { known: Answers };

function label(labels: Labels, best: Scored[], isKnown: (id: number) => boolean): Prediction[] {
  return best.map(({ id, score }) => {
    const name = labels.nameOf(id);
    return { label: labels.at(id), ...(name !== undefined && { name }), score, known: isKnown(id) };
  });
}

export function predict(
  model: Knowledge,
  engine: Engine,
  question: Question,
  { top = 10, novel }: PredictOptions,
): Prediction[] {
  checkInteger("top", top, 1);
  const { head, relation, tail } = question;
  if ([head, relation, tail].filter((part) => part === undefined).length !== 1) {
    throw new OptionError("Give exactly two of head, relation and tail: the third is predicted.");
  }
  const entity = (typed: string) => model.entities.resolve(typed, "entity");

  if (relation === undefined) {
    const [from, to] = [entity(head!), entity(tail!)];
    const isKnown = (id: number) => model.known.has(from, directionOf(id, Side.tail), to);
    const triples = Uint32Array.from(
      { length: 3 * model.relations.size },
      (_, at) => [from, Math.floor(at / 3), to][at % 3],
    );
    const scored = Array.from(engine.scoreTriples(triples), (score, id) => ({ id, score }));
    const best = scored.filter(({ id }) => !(novel && isKnown(id))).sort((a, b) => b.score - a.score);
    return label(model.relations, best.slice(0, top), isKnown);
  }

  const anchor = entity(head ?? tail!);
  const direction = directionOf(
    model.relations.resolve(relation, "relation"),
    head === undefined ? Side.head : Side.tail,
  );
  const scores = engine.scoreEntities(anchor, direction);
  if (novel) for (const id of model.known.to(anchor, direction)) scores[id] = -Infinity;
  return label(model.entities, engine.best(top), (id) => model.known.has(anchor, direction, id));
}
