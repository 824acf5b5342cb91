import type { Floats } from "../core/floats.js";
import { countFacts, type Facts } from "../graph/graph.js";
import { directionOf, Side, sortByColumn } from "../graph/queries.js";
import { padded } from "../kernels/abi/blocks.js";
import type { Layout } from "../kernels/layout.js";
import type { Machine } from "../kernels/machine.js";
import { putRows } from "../kernels/rows.js";
import { notFinite } from "./not-finite.js";
import { paddingOf, parametersAt, type Resident } from "./weights.js";

/** Rows are moved and scored this many at a time. */
export const BLOCK = 256;

export function planTripleScorer(layout: Layout, resident: Resident) {
  const rows = () => layout.bytes(BLOCK * resident.rowBytes);
  return {
    resident,
    ids: layout.words(BLOCK),
    gathered: rows(),
    queries: rows(),
    candidates: rows(),
    values: layout.words(BLOCK),
  };
}

export type TriplePlan = ReturnType<typeof planTripleScorer>;

/** A view of scores that are all finite. Their region is padded to eight. */
export function finiteScores(machine: Machine, offset: number, count: number): Float32Array {
  const scores = machine.floats(offset, padded(count)).fill(0, count);
  if (!machine.kernels.allFinite(offset, scores.byteLength)) throw notFinite();
  return scores.subarray(0, count);
}

/** Exact scores of given triples, on the calling thread and on the weights as they are in memory. */
export class TripleScorer {
  constructor(
    readonly machine: Machine,
    protected readonly plan: TriplePlan,
    /** The entities' rows, where the memory does not hold them. */
    protected readonly stored?: Floats,
  ) {}

  /** Each triple's score when asked from one side. */
  scoreSide(triples: Facts, side: Side): Float32Array {
    const { resident, queries, candidates, values } = this.plan;
    const { comparator, rowBytes, movesCandidates } = resident;
    const result = new Float32Array(countFacts(triples));
    const { order, starts } = sortByColumn(triples, 1, resident.relationCount);
    const [anchors, answers] = (side === Side.tail ? [0, 2] : [2, 0]).map((column) =>
      order.map((triple) => triples[3 * triple + column]),
    );
    for (let relation = 0; relation < resident.relationCount; relation++) {
      const direction = directionOf(relation, side);
      for (let first = starts[relation]; first < starts[relation + 1]; first += BLOCK) {
        const end = Math.min(first + BLOCK, starts[relation + 1]);
        this.fetch(anchors.subarray(first, end), direction, queries);
        this.fetch(answers.subarray(first, end), movesCandidates ? direction ^ 1 : undefined, candidates);
        this.machine.kernels.scorePairs(comparator, queries, rowBytes, candidates, end - first, rowBytes, values);
        const scores = finiteScores(this.machine, values, end - first);
        for (let at = first; at < end; at++) result[order[at]] = scores[at - first];
      }
    }
    return result;
  }

  /** Each triple's score: the mean of its two sides, which are equal where candidates move. */
  scoreTriples(triples: Facts): Float32Array {
    const forward = this.scoreSide(triples, Side.tail);
    if (this.plan.resident.movesCandidates) return forward;
    return this.scoreSide(triples, Side.head).map((backward, at) => (forward[at] + backward) / 2);
  }

  /** ‖M·entity − M·other‖² for each of the others, where M is the direction's operator. */
  squaredDistances(entity: number, others: Uint32Array, direction: number): Float32Array {
    const { resident, queries, candidates, values } = this.plan;
    if (others.length > 0) this.fetch(Uint32Array.of(entity), direction, queries);
    return this.measureEach(others, direction, (count) =>
      this.machine.kernels.squaredDistances(queries, candidates, count, resident.rowBytes, values),
    );
  }

  /** Moves the entities into `plan.candidates`, a block at a time, and collects what `measure` writes to `plan.values`. */
  protected measureEach(entities: Uint32Array, direction: number, measure: (count: number) => void): Float32Array {
    const result = new Float32Array(entities.length);
    for (let first = 0; first < entities.length; first += BLOCK) {
      const block = entities.subarray(first, first + BLOCK);
      this.fetch(block, direction, this.plan.candidates);
      measure(block.length);
      result.set(finiteScores(this.machine, this.plan.values, block.length), first);
    }
    return result;
  }

  /** Gathers up to `BLOCK` entities, moved by `direction` if there is one. */
  fetch(entities: Uint32Array, direction: number | undefined, out: number): void {
    const { kernels } = this.machine;
    const { resident, ids, gathered } = this.plan;
    const { operator, rowBytes } = resident;
    const rows = direction === undefined ? out : gathered;
    if (this.stored) entities.forEach((id, row) => this.readStored(id, 1, rows + row * rowBytes));
    else {
      this.machine.words(ids, entities.length).set(entities);
      kernels.gatherRows(resident.entities, ids, entities.length, rowBytes, rows);
    }
    if (direction === undefined) return;
    kernels.applyOperator(operator, parametersAt(resident, direction), gathered, entities.length, rowBytes, out, 0);
  }

  /** Copies consecutive rows of `stored` to `out`, and returns that. */
  protected readStored(id: number, count: number, out: number): number {
    const { resident } = this.plan;
    putRows(
      this.machine,
      out,
      this.stored!.subarray(id * resident.dim, (id + count) * resident.dim),
      paddingOf(resident),
    );
    return out;
  }
}
