import { OptionError } from "../core/errors.js";
import type { Vocabulary } from "../graph/align.js";
import { Answers } from "../graph/answers.js";
import { directionOf, type Queries, Side, sortByColumn } from "../graph/queries.js";
import type { Model } from "./model.js";
import type { ScanOptions, Scorer, Standings } from "./scorer.js";

/**
 * The paper's EMB baseline. With a separate entity table for each relation nothing is shared, so it is one model for
 * each. Entities that a relation's model lacks tie in last place, and a query about one gets a tie of all.
 */
export class SeparateScorer implements Scorer {
  /** Queries come in the ids of `vocabulary`. */
  constructor(
    private readonly vocabulary: Vocabulary,
    private readonly models: readonly Model[],
  ) {
    if (models.some(({ relations }) => relations.size !== 1))
      throw new OptionError("Each of the separate models must have one relation.");
  }

  async standings(queries: Queries, known: Answers | undefined, options: ScanOptions): Promise<Standings> {
    const { entities, relations } = this.vocabulary;
    const { order, starts } = sortByColumn(queries, 1, 2 * relations.size);
    const standings = new Uint32Array(2 * order.length);
    for (let relation = 0; relation < relations.size; relation++) {
      const model = this.models.find((each) => each.relations.at(0) === relations.at(relation));
      const own = Int32Array.from(entities, (label) => model?.entities.find(label) ?? -1);
      const covered = own.filter((id) => id >= 0).length;
      for (const side of [Side.tail, Side.head]) {
        const direction = directionOf(relation, side);
        const [ranked, asked, listed]: number[][] = [[], [], []];
        for (const query of order.subarray(starts[direction], starts[direction + 1])) {
          const [anchor, answer] = [queries[3 * query], queries[3 * query + 2]];
          const others = known?.to(anchor, direction).filter((id) => id !== answer) ?? new Uint32Array(0);
          const ownOthers = Array.from(others, (id) => own[id]).filter((id) => id >= 0);
          if (own[anchor] >= 0 && own[answer] >= 0) {
            ranked.push(query);
            asked.push(own[anchor], side, own[answer]);
            for (const id of ownOthers)
              listed.push(...(side === Side.tail ? [own[anchor], 0, id] : [id, 0, own[anchor]]));
            continue;
          }
          standings[2 * query] = own[anchor] < 0 ? 0 : covered - ownOthers.length;
          standings[2 * query + 1] = entities.size - 1 - others.length - standings[2 * query];
        }
        if (!model || ranked.length === 0) continue;
        const ownKnown = Answers.of([Uint32Array.from(listed)], model.entities.size);
        const found = await model.scorer.standings(Uint32Array.from(asked), ownKnown, options);
        ranked.forEach((query, at) => standings.set(found.subarray(2 * at, 2 * at + 2), 2 * query));
      }
    }
    return standings;
  }
}
