import { InputError, KbvecError } from "../core/errors.js";
import type { Platform } from "../core/platform.js";
import { countFacts, type Graph } from "../graph/graph.js";
import { mergeSameAs } from "../graph/same-as.js";
import { countThreads, Team } from "../kernels/team.js";
import { calibrate, calibrationCost } from "../models/calibrate.js";
import { Model } from "../models/model.js";
import { planTripleScorer, TripleScorer } from "../models/triple-scorer.js";
import { Checkpoint, type Snapshot } from "./checkpoint.js";
import { OPERATIONS_A_SECOND } from "./cost.js";
import { LAST_PASS_RATE, lastPassFacts, lastPassUpdates, prepareData } from "./data.js";
import { chooseSettings } from "./defaults.js";
import { isPath, requestOf, type TrainOptions } from "./options.js";
import { Run } from "./run.js";
import { applyStart, findStart } from "./start.js";
import { Trainer, TrainerPlan, trainingThreads } from "./trainer.js";
import { Validation } from "./validation.js";

const CHECKPOINT_SECONDS = 60;

/** A checkpoint of this very run is always taken up: it leads to the same bytes, sooner. */
async function findSnapshot(checkpoint: Checkpoint, { resume, onNotice }: TrainOptions): Promise<Snapshot | undefined> {
  try {
    const snapshot = await checkpoint.read();
    if (snapshot) onNotice?.(`Resuming from ${checkpoint.path}, after ${snapshot.state.cursor.updates} updates.`);
    else if (resume) onNotice?.(`There is no ${checkpoint.path}, so training starts from the beginning.`);
    return snapshot;
  } catch (error) {
    if (resume || !(error instanceof InputError)) throw error;
    onNotice?.(`${checkpoint.path} is not this run's, and will be replaced.`);
    return undefined;
  }
}

/** A checkpoint that cannot be written is no reason to lose the run. */
async function keepSnapshot(checkpoint: Checkpoint, snapshot: Snapshot, { onNotice }: TrainOptions): Promise<void> {
  await checkpoint.write(snapshot).catch((error) => {
    if (!(error instanceof KbvecError)) throw error;
    onNotice?.(`${error.message} Training goes on without this checkpoint.`);
  });
}

export async function train(platform: Platform, graph: Graph, options: TrainOptions = {}): Promise<Model> {
  const start = performance.now();
  const request = requestOf(options);
  const data = prepareData(options.sameAs === false ? graph : mergeSameAs(graph), options.valid, request.seed ?? 0);
  if (options.startFrom) {
    data.start = findStart(data.entities, options.startFrom);
    options.onNotice?.(`${data.start.ids.length} of ${data.entities.size} entities start from the given vectors.`);
  }
  const factCount = countFacts(data.facts);
  const counts = { entityCount: data.entities.size, relationCount: data.relations.size };
  const checkpoint = isPath(options.output) ? new Checkpoint(platform, options.output, data, request) : undefined;
  let snapshot = checkpoint && (await findSnapshot(checkpoint, options));
  const settings =
    snapshot?.settings ?? chooseSettings({ ...counts, factCount }, request, countThreads(platform, options));

  const reserved = lastPassUpdates(data, settings.updates);
  const threads = trainingThreads(platform, settings, options);
  const plan = new TrainerPlan(
    { ...counts, model: settings.model, dim: settings.dim },
    settings,
    Math.max(factCount, reserved),
    threads,
  );
  const validation =
    data.valid.length > 0 ? new Validation(plan.layout, plan.resident, threads, data, settings) : undefined;
  const scorerPlan = planTripleScorer(plan.layout, plan.resident);
  const calibrationSeconds = calibrationCost(plan.resident, factCount) / OPERATIONS_A_SECOND;
  const time = request.time && Math.max(request.time / 2, request.time - calibrationSeconds);
  const team = await Team.start(platform, plan.layout, threads, options);
  try {
    const trainer = new Trainer(plan, team);
    const run = new Run(trainer, validation, settings, { time, reserved }, start, snapshot?.state);
    if (snapshot) {
      trainer.put(snapshot.weights);
      trainer.state.set(snapshot.optimizer);
      run.best = snapshot.best;
      snapshot = undefined;
    } else {
      trainer.initialize();
      if (data.start) await applyStart(trainer, data.start, settings, options);
    }
    trainer.load(data.kept);

    const report = (stage: string, later = 0) => {
      const { cursor, seconds, mrr } = run.state;
      const updates = cursor.updates + later;
      const fraction = Math.min(
        1,
        request.time ? seconds / request.time : updates / (run.state.ends.at(-1)! + reserved),
      );
      options.onProgress?.({
        stage,
        fraction,
        secondsLeft: run.secondsLeft,
        updates,
        epochs: updates / factCount,
        loss: trainer.loss,
        validationMrr: mrr,
      });
    };
    let savedAt = performance.now();
    let weights = await run.complete(async () => {
      report("training");
      const isStopping = options.stop?.aborted ?? false;
      const isDue = performance.now() - savedAt >= 1000 * (options.checkpointEvery ?? CHECKPOINT_SECONDS);
      if (checkpoint && (isDue || (isStopping && checkpoint.exists))) {
        const { state, best } = run;
        const optimizer = trainer.state.slice();
        await keepSnapshot(checkpoint, { settings, state, weights: trainer.take(), best, optimizer }, options);
        savedAt = performance.now();
      }
      return isStopping;
    });

    // Lent facts say how unseen ones score only until the last pass has learnt them.
    trainer.put(weights);
    const calibration = calibrate(new TripleScorer(team.machine, scorerPlan), {
      ...data,
      settings,
      facts: data.kept,
      heldOut: data.valid,
    });
    if (reserved > 0) {
      await trainer.settle(lastPassFacts(data, reserved, settings.seed), LAST_PASS_RATE, (updates) =>
        report("last pass", updates),
      );
      weights = trainer.take(weights);
    }
    report("done", reserved);

    const { cursor, seconds, mrr, bestMrr } = run.state;
    const { entities, relations, facts } = data;
    const model = new Model(
      platform,
      {
        entities,
        relations,
        facts,
        heldOut: data.isLent ? new Uint32Array(0) : data.valid,
        weights,
        calibration,
        settings: { ...settings, schedule: run.schedule },
      },
      options,
      { seconds, updates: cursor.updates + reserved, validationMrr: bestMrr ?? mrr, stopped: run.wasStopped },
    );
    if (options.output !== undefined) await model.save(options.output);
    if (!(run.wasStopped && checkpoint?.exists)) await checkpoint?.remove();
    return model;
  } finally {
    team.stop();
  }
}
