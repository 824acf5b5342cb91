// Questions and their answers, as ids.
import { InputError, OptionError, UnknownLabelError } from "../core/errors.js";
import type { Vocabulary } from "../graph/align.js";
import type { Answers } from "../graph/answers.js";
import type { Facts } from "../graph/graph.js";
import { directionOf, Side } from "../graph/queries.js";

/** Two of the three. */
export interface Question {
  head?: string;
  relation?: string;
  tail?: string;
}

export const RELATION_COLUMN = 1;

/** A triple of ids with one column open. */
export class Query {
  readonly #ids: number[];
  /** The column that is asked for. */
  readonly open: number;

  constructor({ entities, relations }: Vocabulary, { head, relation, tail }: Question) {
    const parts = [head, relation, tail];
    if (parts.filter((part) => part === undefined).length !== 1) {
      throw new OptionError("Give exactly two of head, relation and tail: the third is predicted.");
    }
    this.open = parts.indexOf(undefined);
    this.#ids = parts.map((part, column) => {
      if (part === undefined) return 0;
      return column === RELATION_COLUMN ? relations.resolve(part, "relation") : entities.resolve(part, "entity");
    });
  }

  get asksRelation(): boolean {
    return this.open === RELATION_COLUMN;
  }

  /** The entity that it starts from: the head, where that is given. */
  get anchor(): number {
    return this.#ids[this.open === 0 ? 2 : 0];
  }

  /** The entities that it gives. */
  get ends(): number[] {
    return this.asksRelation ? [this.#ids[0], this.#ids[2]] : [this.anchor];
  }

  /** Of a query for an entity. */
  get direction(): number {
    return directionOf(this.#ids[RELATION_COLUMN], this.open === 0 ? Side.head : Side.tail);
  }

  /** Whether the candidate makes one of these facts. They need only be indexed from the anchor. */
  isAmong(facts: Answers, candidate: number): boolean {
    if (this.asksRelation) return facts.has(this.anchor, directionOf(candidate, Side.tail), this.#ids[2]);
    return facts.has(this.anchor, this.direction, candidate);
  }

  /** The triple that each candidate makes. */
  triples(candidates: ArrayLike<number>): Facts {
    return new Uint32Array(3 * candidates.length).map((_, at) =>
      at % 3 === this.open ? candidates[Math.floor(at / 3)] : this.#ids[at % 3],
    );
  }
}

/** The same error about a label, with the place where the label stands. */
export function placed(error: unknown, place: string, advice = ""): unknown {
  if (!(error instanceof InputError)) return error;
  const message = `${place}: ${error.message}${advice && ` ${advice}`}`;
  return error instanceof UnknownLabelError
    ? new UnknownLabelError(message, error.label, error.suggestions)
    : new InputError(message);
}
