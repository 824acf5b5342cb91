// The density of every candidate, for the queries of one direction at a time.
import { indices, lowerBound } from "../core/arrays.js";
import type { Facts } from "../graph/graph.js";
import { pickTriples, Side, sortByColumn } from "../graph/queries.js";
import { padded } from "../kernels/abi/blocks.js";
import type { Layout } from "../kernels/layout.js";
import type { Machine } from "../kernels/machine.js";
import { notFinite } from "./not-finite.js";
import { BLOCK, planTripleScorer, TripleScorer } from "./triple-scorer.js";
import type { Resident } from "./weights.js";

/** The facts that a model learnt, by relation. */
export class RelationFacts {
  /** The most facts that one relation has. */
  readonly most: number;
  readonly #sorted: ReturnType<typeof sortByColumn>;

  constructor(
    private readonly facts: Facts,
    relationCount: number,
  ) {
    this.#sorted = sortByColumn(facts, 1, relationCount);
    this.most = this.#sorted.starts.reduce((most, end, at, ends) => Math.max(most, end - (ends[at - 1] ?? 0)), 0);
  }

  of(relation: number): Facts {
    const { order, starts } = this.#sorted;
    return pickTriples(this.facts, order.subarray(starts[relation], starts[relation + 1]));
  }
}

/** What all threads share of one direction. Its anchors are the entities that have an answer, numbered in order. */
export function planField(layout: Layout, resident: Resident, mostFacts: number) {
  const { entityCount, rowBytes } = resident;
  const mostAnchors = Math.min(entityCount, mostFacts);
  const table = (count: number) => ({ rows: layout.bytes(count * rowBytes), halves: layout.words(padded(count)) });
  return {
    resident,
    /** Every entity, moved by the other direction, and the anchors, moved by this one. */
    candidates: table(entityCount),
    anchors: table(mostAnchors),
    anchorIds: layout.words(mostAnchors),
    /** Each anchor's answers, and each candidate's anchors. */
    answerStarts: layout.words(mostAnchors + 1),
    answers: layout.words(mostFacts),
    rivalStarts: layout.words(entityCount + 1),
    rivals: layout.words(mostFacts),
  };
}

export function planFieldScratch(layout: Layout, resident: Resident, mostFacts: number) {
  return {
    mover: planTripleScorer(layout, resident),
    anchor: layout.bytes(resident.rowBytes),
    ids: layout.words(resident.entityCount),
    distances: layout.words(mostFacts + 3),
    densities: layout.words(padded(resident.entityCount)),
  };
}

export type FieldPlan = ReturnType<typeof planField>;

/** The direction that is in memory. */
export interface Loaded {
  direction: number;
  anchorCount: number;
}

/** Indexes one relation's facts for the queries of `direction`. `Field.move` must follow. */
export function loadDirection(machine: Machine, plan: FieldPlan, facts: Facts, direction: number): Loaded {
  const { entityCount } = plan.resident;
  const [anchorColumn, answerColumn] = direction % 2 === Side.tail ? [0, 2] : [2, 0];
  const byAnchor = sortByColumn(facts, anchorColumn, entityCount).order;
  const [anchorIds, answerStarts] = [plan.anchorIds, plan.answerStarts].map((at) =>
    machine.words(at, Math.min(entityCount, byAnchor.length) + 1),
  );
  const answers = machine.words(plan.answers, byAnchor.length);
  const anchorOfFact = new Uint32Array(byAnchor.length);
  let anchorCount = 0;
  for (let at = 0; at < byAnchor.length; at++) {
    const anchor = facts[3 * byAnchor[at] + anchorColumn];
    if (at === 0 || anchor !== anchorIds[anchorCount - 1]) {
      anchorIds[anchorCount] = anchor;
      answerStarts[anchorCount++] = at;
    }
    answers[at] = facts[3 * byAnchor[at] + answerColumn];
    anchorOfFact[byAnchor[at]] = anchorCount - 1;
  }
  answerStarts[anchorCount] = byAnchor.length;
  const { order, starts } = sortByColumn(facts, answerColumn, entityCount, byAnchor);
  machine.words(plan.rivalStarts, starts.length).set(starts);
  machine.words(plan.rivals, order.length).set(order.map((fact) => anchorOfFact[fact]));
  return { direction, anchorCount };
}

/** One thread's view of the direction that is in memory. */
export class Field {
  readonly mover: TripleScorer;
  readonly #anchorIds: Uint32Array;
  readonly #answerStarts: Uint32Array;
  readonly #answers: Uint32Array;

  constructor(
    private readonly machine: Machine,
    private readonly plan: FieldPlan,
    private readonly scratch: ReturnType<typeof planFieldScratch>,
    readonly loaded: Loaded,
  ) {
    this.mover = new TripleScorer(machine, scratch.mover);
    this.#anchorIds = machine.words(plan.anchorIds, loaded.anchorCount);
    this.#answerStarts = machine.words(plan.answerStarts, loaded.anchorCount + 1);
    this.#answers = machine.words(plan.answers, this.#answerStarts[loaded.anchorCount]);
  }

  /** Moves one of `parts` equal shares of the rows. */
  move(part = 0, parts = 1): void {
    const { kernels } = this.machine;
    const { resident, candidates, anchors } = this.plan;
    const { direction } = this.loaded;
    const tables = [
      { ...candidates, ids: indices(resident.entityCount), by: direction ^ 1 },
      { ...anchors, ids: this.#anchorIds, by: direction },
    ];
    for (const { rows, halves, ids, by } of tables) {
      for (let first = part * BLOCK; first < ids.length; first += parts * BLOCK) {
        const block = ids.subarray(first, first + BLOCK);
        const out = rows + first * resident.rowBytes;
        this.mover.fetch(block, by, out);
        kernels.halfSquares(out, block.length, resident.rowBytes, halves + 4 * first);
        if (!kernels.allFinite(halves + 4 * first, 4 * padded(block.length))) throw notFinite();
      }
    }
  }

  /** The entity's index among the anchors, or −1. */
  indexOf(entity: number): number {
    const index = lowerBound(this.#anchorIds, entity, 0, this.#anchorIds.length);
    return this.#anchorIds[index] === entity ? index : -1;
  }

  /** A view of the answers that the anchor at this index has. */
  answersAt(index: number): Uint32Array {
    if (index < 0) return this.#answers.subarray(0, 0);
    return this.#answers.subarray(this.#answerStarts[index], this.#answerStarts[index + 1]);
  }

  /** Each candidate's log-density as the entity's answer: −∞ with no support. The view lasts until the next call. */
  logDensities(entity: number, candidates: Uint32Array, variance: number): Float32Array {
    const { plan, scratch, machine } = this;
    const index = this.indexOf(entity);
    const answers = this.answersAt(index);
    const { rowBytes } = plan.resident;
    if (index < 0) this.mover.fetch(Uint32Array.of(entity), this.loaded.direction, scratch.anchor);
    machine.words(scratch.ids, candidates.length).set(candidates);
    machine.kernels.logDensities(
      scratch.ids,
      candidates.length,
      plan.candidates.rows,
      answers.byteOffset,
      answers.length,
      index < 0 ? scratch.anchor : plan.anchors.rows + index * rowBytes,
      index,
      plan.anchors.rows,
      plan.rivalStarts,
      plan.rivals,
      rowBytes,
      variance,
      scratch.distances,
      scratch.densities,
    );
    return machine.floats(scratch.densities, candidates.length);
  }
}
