// A visit: a bucket's partitions come into the trainer, learn its facts, and go into a new file.
import { indices } from "../../core/arrays.js";
import { allOf, stretchOf } from "../../core/floats.js";
import { clamp } from "../../core/numbers.js";
import type { RunOptions } from "../../core/options.js";
import type { Platform } from "../../core/platform.js";
import { flat } from "../../formats/stored/tensors.js";
import { countUses } from "../../graph/graph.js";
import type { FileRef } from "../../jobs/rounds.js";
import type { Workspace } from "../../jobs/workspace.js";
import { Team } from "../../kernels/team.js";
import type { Settings } from "../../models/settings.js";
import { hasMatrices, putEntities, putParameters, takeParameters, viewEntities } from "../../models/weights.js";
import type { Cursor } from "../recipe.js";
import { applyStart } from "../start.js";
import { Trainer, TrainerPlan, trainingThreads } from "../trainer.js";
import { readBucket } from "./buckets.js";
import { Partitioning } from "./partitioning.js";
import { readPartition, readRelations } from "./spread.js";
import type { State } from "./state.js";

/** What a visit's file says of it. */
export type Visited = Cursor & { loss: number };

/** A visit of this many steps moves a matrix about as far as a whole round would. */
const ENOUGH_STEPS = 8;

/** Matrices have far to go, and the mean of a round's copies moves only as far as one short visit. So they move faster. */
function visitSettings(settings: Settings, mostFacts: number, { buckets }: Partitioning): Settings {
  if (settings.recipe === "paper" || !hasMatrices(settings.model)) return settings;
  const steps = mostFacts / (settings.batch * settings.round);
  return { ...settings, relationRate: settings.relationRate * Math.sqrt(clamp(ENOUGH_STEPS / steps, 1, buckets)) };
}

/** Keeps one trainer, and its threads, for all the visits of a job. */
export class Visitor {
  private constructor(
    private readonly trainer: Trainer,
    private readonly partitioning: Partitioning,
  ) {}

  static async start(platform: Platform, state: State, options: RunOptions): Promise<Visitor> {
    const { shape, course, rounds, lastPass } = state;
    const partitioning = new Partitioning(shape.entityCount, state.partitions);
    const entityCount = Math.min(2, partitioning.count) * partitioning.rows;
    const mostFacts = Math.max(lastPass?.most ?? 0, ...rounds.map(({ most }) => most));
    const threads = trainingThreads(platform, course.settings, options);
    const settings = visitSettings(course.settings, mostFacts, partitioning);
    const plan = new TrainerPlan({ ...shape, entityCount }, settings, mostFacts, threads);
    return new Visitor(new Trainer(plan, await Team.start(platform, plan.layout, threads, options)), partitioning);
  }

  /** `onSlice` is told the visit's updates so far, and the latest loss. */
  async visit(
    workspace: Workspace,
    state: State,
    index: number,
    onSlice?: (updates: number, loss: number) => void,
  ): Promise<FileRef> {
    const { trainer } = this;
    const { round, facts: roundFacts, visits } = state.current!;
    const { bucket, stretch } = visits[index];
    const partitions = this.partitioning.partitionsOf(round, bucket);
    await (state.weights ? this.#load(workspace, state, partitions) : this.#initialize(workspace, state, bucket));

    const facts = await readBucket(workspace, roundFacts, bucket);
    let { cursor } = stretch;
    if (cursor.updates < stretch.until) trainer.load(facts);
    let loss = 0;
    while (cursor.updates < stretch.until) {
      const before = cursor.updates;
      cursor = await trainer.slice({ ...stretch, cursor });
      loss += trainer.loss * (cursor.updates - before);
      onSlice?.(cursor.updates - stretch.cursor.updates, trainer.loss);
    }
    trainer.check();

    const { entityCount, relationCount } = trainer.plan.resident;
    const uses = countUses(facts, entityCount, relationCount).relations;
    const metadata: Visited = {
      batches: cursor.batches - stretch.cursor.batches,
      updates: cursor.updates - stretch.cursor.updates,
      loss,
    };
    const tensors = { ...this.#tensors(partitions), uses: flat(uses) };
    return workspace.write("partitions", { metadata: { ...metadata }, tensors });
  }

  stop(): void {
    this.trainer.team.stop();
  }

  /** Only a bucket of the first round starts so, and those have every partition between them. */
  async #initialize(workspace: Workspace, { data }: State, bucket: number): Promise<void> {
    const { trainer, partitioning } = this;
    trainer.initialize(bucket);
    const file = await workspace.open(data);
    if (!file.has("start.ids")) return;
    const [ids, vectors] = [await file.read("start.ids", Uint32Array), await file.floats("start.rows", undefined, 0)];
    const dim = vectors.length / ids.length;
    const own = indices(ids.length).filter((at) => partitioning.bucketOf(0, ids[at]) === bucket);
    const rows = new Float32Array(own.length * dim);
    own.forEach((at, place) => rows.set(vectors.subarray(at * dim, (at + 1) * dim), place * dim));
    const [first] = partitioning.partitionsOf(0, bucket);
    applyStart(trainer, { ids: own.map((at) => partitioning.placeOf(ids[at], first)), dim, rows });
  }

  async #load(workspace: Workspace, { weights, optimizer }: State, partitions: number[]): Promise<void> {
    const { team, plan, state } = this.trainer;
    const { rows } = this.partitioning;
    for (const [side, partition] of partitions.entries()) {
      putEntities(
        team.machine,
        plan.resident,
        side * rows,
        await readPartition(workspace, weights!, "weights", partition),
      );
      state.subarray(side * rows).set(allOf(await readPartition(workspace, optimizer!, "optimizer", partition)));
    }
    putParameters(team.machine, plan.resident, await readRelations(workspace, weights!.relations, "weights"));
    state.subarray(plan.resident.entityCount).set(await readRelations(workspace, optimizer!.relations, "optimizer"));
  }

  /** Views of the trainer's memory. */
  #tensors(partitions: number[]) {
    const { team, plan, state } = this.trainer;
    const { resident } = plan;
    const { rows } = this.partitioning;
    const [entities, floats] = [viewEntities(team.machine, resident), rows * resident.dim];
    return Object.fromEntries([
      ...partitions.flatMap((partition, side) => [
        [`weights.${partition}`, flat(stretchOf(entities, side * floats, (side + 1) * floats))],
        [`optimizer.${partition}`, flat(state.subarray(side * rows, (side + 1) * rows))],
      ]),
      ["weights.relations", flat(takeParameters(team.machine, resident))],
      ["optimizer.relations", flat(state.subarray(resident.entityCount))],
    ]);
  }
}
