import { sum } from "../../core/numbers.js";
import type { RunOptions } from "../../core/options.js";
import type { FileRef, Outcome } from "../../jobs/rounds.js";
import type { Workspace } from "../../jobs/workspace.js";
import { countThreads } from "../../kernels/team.js";
import { calibrate } from "../../models/calibrate.js";
import { Engine } from "../../models/engine.js";
import { ModelScorer } from "../../models/model-scorer.js";
import type { Settings } from "../../models/settings.js";
import { calibrationFile, readCalibration, toTensorFile } from "../../models/store.js";
import { heldOutOf } from "../data.js";
import { type Cursor, rateAt, type Stretch } from "../recipe.js";
import type { Learner } from "../run.js";
import { LAST_PASS, passOf } from "../schedule.js";
import { knownAnswers, mrrOf } from "../validation.js";
import { bucketSizes } from "./buckets.js";
import { type JobData, readData } from "./data-file.js";
import { Partitioning } from "./partitioning.js";
import { mergeRelations, weightsOf } from "./spread.js";
import type { State, Visit } from "./state.js";
import type { Visited } from "./visitor.js";

/** Weights in partitions, between two rounds. It changes the state that it is given. */
export class PartitionedLearner implements Learner {
  readonly threads: number;
  readonly #partitioning: Partitioning;

  /** `release` frees the trainer's memory, before work that needs the room. `data` spares reading a second copy. */
  constructor(
    private readonly workspace: Workspace,
    private readonly state: State,
    private readonly options: RunOptions,
    private readonly release: () => void,
    private data?: JobData,
  ) {
    this.threads = countThreads(workspace.platform, options);
    this.#partitioning = new Partitioning(state.shape.entityCount, state.partitions);
  }

  get updatesASecond(): number {
    return this.state.updatesASecond;
  }

  /** A round learns each of its facts once. */
  get grain(): number {
    return this.state.partitions === 1 ? 1 : Math.max(1, this.state.rounds[this.#nextRound()].count);
  }

  /** Takes up what the visits of a round wrote. Returns how far they came, and their mean loss. */
  async merge({ results, seconds }: Outcome): Promise<{ cursor: Cursor; loss: number }> {
    const { workspace, state } = this;
    const { round, cursor, visits } = state.current!;
    const relations = await mergeRelations(workspace, results);
    for (const holding of ["weights", "optimizer"] as const) {
      const partitions = [...(state[holding]?.partitions ?? [])];
      visits.forEach(({ bucket }, index) => {
        for (const partition of this.#partitioning.partitionsOf(round, bucket)) partitions[partition] = results[index];
      });
      state[holding] = { partitions, relations };
    }
    const files = await Promise.all(results.map((result) => workspace.open(result)));
    const total = (name: keyof Visited) => sum(files.map(({ metadata }) => metadata[name] as number));
    const updates = total("updates");
    if (updates > 0 && seconds > 0) state.updatesASecond = updates / seconds;
    return {
      cursor: { batches: cursor.batches + total("batches"), updates: cursor.updates + updates },
      loss: total("loss") / Math.max(1, updates),
    };
  }

  /** Plans the round that goes on with this stretch, and returns how many visits it has. */
  async plan(stretch: Stretch): Promise<number> {
    const { state } = this;
    const round = stretch.pass === LAST_PASS ? 0 : this.#nextRound();
    const facts = stretch.pass === LAST_PASS ? state.lastPass! : state.rounds[round];
    const visits =
      state.partitions === 1
        ? [{ bucket: 0, stretch }]
        : this.#share(stretch, await bucketSizes(this.workspace, facts));
    state.current = { round, facts, cursor: stretch.cursor, visits };
    state.turn++;
    return visits.length;
  }

  async mrr(): Promise<number> {
    const { workspace, state, options } = this;
    const file = await workspace.open(state.data);
    const sample = { queries: await file.read("queries", Uint32Array), known: await file.read("known", Uint32Array) };
    const scorer = new ModelScorer(workspace.platform, state.shape, await this.#weights(), options);
    return mrrOf(await scorer.standings(sample.queries, knownAnswers(sample, state.shape), options));
  }

  keep(): void {
    this.state.best = this.state.weights;
  }

  async conclude(): Promise<void> {
    const { workspace, state } = this;
    this.release();
    state.weights = state.best ?? state.weights;
    const data = await this.#data();
    const subject = { ...data, settings: state.course.settings, facts: data.kept, heldOut: data.valid };
    const calibration = calibrate(await Engine.start(state.shape, await this.#weights(), this.options), subject);
    state.calibration = await workspace.write("calibration", calibrationFile(calibration, state.shape));
  }

  /** Writes the model. */
  async finish(settings: Settings): Promise<FileRef> {
    const { workspace, state } = this;
    this.release();
    const data = await this.#data();
    const content = {
      ...data,
      settings,
      weights: await this.#weights(),
      heldOut: heldOutOf(data),
      calibration: await readCalibration(await workspace.open(state.calibration!), state.shape),
    };
    return workspace.write("model", toTensorFile(content, false));
  }

  async #data(): Promise<JobData> {
    return (this.data ??= await readData(await this.workspace.open(this.state.data)));
  }

  #weights() {
    return weightsOf(this.workspace, this.state.weights!, this.#partitioning, this.state.shape.dim);
  }

  /** The first round always runs, since it makes the partitions. Later, those with no facts are passed over. */
  #nextRound(): number {
    const { rounds, current } = this.state;
    if (!current) return 0;
    let { round } = current;
    do round = (round + 1) % rounds.length;
    while (rounds[round].count === 0);
    return round;
  }

  /** The buckets of a round all go through the same rates. Where the budget ends within it, each is cut short alike. */
  #share(stretch: Stretch, sizes: number[]): Visit[] {
    const from = stretch.cursor.updates;
    const total = Math.min(sum(sizes), stretch.limit - from);
    const share = total / Math.max(1, sum(sizes));
    const rates = [rateAt(stretch, from), rateAt(stretch, from + total)] as const;
    let before = 0;
    const visits = sizes.map((size, bucket) => {
      const updates = Math.round(share * (before + size)) - Math.round(share * before);
      before += size;
      return { bucket, stretch: passOf(LAST_PASS + 1 + this.state.turn * sizes.length + bucket, updates, ...rates) };
    });
    return visits.filter(({ stretch }) => stretch.until > 0 || !this.state.weights);
  }
}
