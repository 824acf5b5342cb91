// Exact ranks by density, without computing most densities. A mean is at most its largest term, so a candidate can
// reach an answer's density only if it lies within a known distance of one of the query's answers, or is an answer of
// an anchor within that distance of the query's. Rounded dot products find those, and only they are computed.
import { Comparator, padded, scratchBytes } from "../kernels/abi/blocks.js";
import type { Layout } from "../kernels/layout.js";
import type { Machine } from "../kernels/machine.js";
import type { Task } from "../kernels/thread.js";
import { Field, type FieldPlan, type Loaded, planFieldScratch } from "./density.js";
import { BLOCK, finiteScores } from "./triple-scorer.js";
import type { Resident } from "./weights.js";

/** The most groups in a run. */
export const RUN_GROUPS = BLOCK;
/** Covers float32's error in a distance and in a log-density, as a share of their size. */
const SLACK = 1e-4;

/** Equal queries, which share all their work. */
export interface Group {
  anchor: number;
  /** Their distinct answers. */
  targets: number[];
  /** Candidates that are left out. */
  known: number[];
}

const markWords = ({ entityCount }: Resident) => Math.ceil(entityCount / 32);

export function planDensityScratch(layout: Layout, resident: Resident, mostFacts: number) {
  const { rowBytes } = resident;
  return {
    ...planFieldScratch(layout, resident, mostFacts),
    points: layout.bytes(BLOCK * rowBytes),
    bars: layout.words(BLOCK),
    owners: layout.words(BLOCK),
    products: layout.words(BLOCK * BLOCK),
    rounding: layout.bytes(scratchBytes(2 * BLOCK, rowBytes)),
    /** For each group, a bit for each candidate, and then one for each anchor. */
    marks: layout.words(2 * RUN_GROUPS * markWords(resident)),
    target: layout.words(1),
    counts: layout.words(2),
  };
}

export interface DensityPlan {
  field: FieldPlan;
  scratch: ReturnType<typeof planDensityScratch>[];
  variance: number;
}

/** An entity, how far from it to look (as half a squared distance), and where the marks go. */
interface Point {
  entity: number;
  reach: number;
  marks: number;
}

function eachBit(words: Uint32Array, visit: (index: number) => void): void {
  for (let at = 0; at < words.length; at++) {
    for (let bits = words[at]; bits !== 0; bits &= bits - 1) visit(32 * at + 31 - Math.clz32(bits & -bits));
  }
}

class Ranker {
  readonly field: Field;
  readonly #scratch: DensityPlan["scratch"][number];
  readonly #hopes: Uint32Array;

  constructor(
    private readonly machine: Machine,
    private readonly plan: DensityPlan,
    thread: number,
    loaded: Loaded,
  ) {
    this.#scratch = plan.scratch[thread];
    this.field = new Field(machine, plan.field, this.#scratch, loaded);
    this.#hopes = machine.words(this.#scratch.ids, plan.field.resident.entityCount);
  }

  /** Two counts for each target of each group: the candidates above it, and those level with it, itself included. */
  rank(groups: Group[]): number[] {
    const { field, machine } = this;
    const { variance } = this.plan;
    const { resident, candidates, anchors } = this.plan.field;
    const words = markWords(resident);
    const marksOf = (group: number, kind: number) => this.#scratch.marks + 4 * words * (2 * group + kind);
    machine.words(this.#scratch.marks, 2 * words * groups.length).fill(0);

    const [answerPoints, anchorPoints]: Point[][] = [[], []];
    const levels = groups.map(({ anchor, targets }, group) => {
      const densities = field.logDensities(anchor, Uint32Array.from(targets), variance).slice();
      const least = densities.reduce((low, density) => (density > -Infinity ? Math.min(low, density) : low), Infinity);
      if (least === Infinity) return densities;
      const reach = variance * (SLACK - least * (1 + SLACK));
      anchorPoints.push({ entity: anchor, reach, marks: marksOf(group, 1) });
      for (const entity of field.answersAt(field.indexOf(anchor)))
        answerPoints.push({ entity, reach, marks: marksOf(group, 0) });
      return densities;
    });
    this.#markNear(answerPoints, field.loaded.direction ^ 1, candidates, resident.entityCount);
    this.#markNear(anchorPoints, field.loaded.direction, anchors, field.loaded.anchorCount);

    const counts: number[] = [];
    groups.forEach((each, group) => {
      const marks = machine.words(marksOf(group, 0), words);
      eachBit(machine.words(marksOf(group, 1), words), (index) => {
        for (const id of field.answersAt(index)) marks[id >>> 5] |= 1 << id;
      });
      for (const id of each.known) marks[id >>> 5] &= ~(1 << id);
      let size = 0;
      eachBit(marks, (id) => (this.#hopes[size++] = id));
      field.logDensities(each.anchor, this.#hopes.subarray(0, size), variance);
      const first = counts.length;
      for (const level of levels[group]) counts.push(...this.#count(size, level));
      if (levels[group].includes(-Infinity)) this.#rankUnsupported(each, levels[group], counts, first);
    });
    return counts;
  }

  /** Marks the table's rows that may lie within reach of each point, once `direction` has moved it. */
  #markNear(all: Point[], direction: number, table: FieldPlan["candidates"], rowCount: number): void {
    const { machine } = this;
    const { kernels } = machine;
    const { rowBytes } = this.plan.field.resident;
    const { points, bars, owners, products, rounding } = this.#scratch;
    for (let first = 0; first < all.length; first += BLOCK) {
      const block = all.slice(first, first + BLOCK);
      const count = block.length;
      this.field.mover.fetch(
        Uint32Array.from(block, ({ entity }) => entity),
        direction,
        points,
      );
      // ‖p − c‖² / 2 ≤ reach just where p·c − ‖c‖² / 2 ≥ ‖p‖² / 2 − reach.
      kernels.halfSquares(points, count, rowBytes, bars);
      const halves = machine.floats(bars, count);
      block.forEach(({ reach }, at) => (halves[at] = halves[at] * (1 - SLACK) - reach));
      machine.words(owners, count).set(block.map(({ marks }) => marks));
      for (let row = 0; row < rowCount; row += BLOCK) {
        const size = Math.min(BLOCK, rowCount - row);
        const rows = table.rows + row * rowBytes;
        const tolerance = kernels.scoreBlock(Comparator.dot, points, count, rows, size, rowBytes, products, rounding);
        kernels.markNear(products, count, size, table.halves + 4 * row, bars, tolerance, owners, row);
      }
    }
  }

  /** How many of the first `size` values in `densities` are above the level, and how many at it. */
  #count(size: number, level: number): Uint32Array {
    const { machine } = this;
    const { densities, target, counts } = this.#scratch;
    machine.floats(densities, padded(size)).fill(-Infinity, size);
    machine.floats(target, 1)[0] = level;
    const result = machine.words(counts, 2).fill(0);
    machine.kernels.countBetter(densities, 1, size, 0, 0, 0, 0, 0, target, counts);
    return result;
  }

  /** An answer with no support comes after every candidate that has some, and then goes by the model's score. */
  #rankUnsupported({ anchor, targets, known }: Group, levels: Float32Array, counts: number[], first: number): void {
    const { machine, field } = this;
    const { resident, candidates, rivalStarts } = this.plan.field;
    const { comparator, entityCount, rowBytes } = resident;
    const { points, densities } = this.#scratch;
    field.mover.fetch(Uint32Array.of(anchor), field.loaded.direction, points);
    const table = resident.movesCandidates ? candidates.rows : resident.entities;
    machine.kernels.scorePairs(comparator, points, 0, table, entityCount, rowBytes, densities);
    const scores = finiteScores(machine, densities, entityCount);
    const own = targets.map((target) => scores[target]);
    const starts = machine.words(rivalStarts, entityCount + 1);
    for (let id = 0; id < entityCount; id++) if (starts[id + 1] > starts[id]) scores[id] = Infinity;
    for (const id of known) scores[id] = -Infinity;
    levels.forEach((level, at) => {
      if (level === -Infinity) [counts[first + 2 * at], counts[first + 2 * at + 1]] = this.#count(entityCount, own[at]);
    });
  }
}

/** Ranks runs of groups, first moving the direction's rows if they are `fresh`. Returns each run's index and counts. */
export const densityTask: Task<
  { plan: DensityPlan; loaded: Loaded; fresh: boolean; runs: Group[][] },
  [number, number[]][]
> = {
  name: "density",
  run(thread, { plan, loaded, fresh, runs }) {
    const ranker = new Ranker(thread.machine, plan, thread.index, loaded);
    if (fresh) {
      ranker.field.move(thread.index, thread.count);
      thread.barrier();
    }
    const results: [number, number[]][] = [];
    for (let run = thread.claim(); run < runs.length; run = thread.claim()) results.push([run, ranker.rank(runs[run])]);
    return results;
  },
};
