// A run with one partition, whose weights stay in the trainer's memory.
import type { Platform } from "../core/platform.js";
import { Team } from "../kernels/team.js";
import { calibrate } from "../models/calibrate.js";
import type { Calibration } from "../models/calibration.js";
import { inPlace } from "../models/candidates.js";
import { Model } from "../models/model.js";
import { Scan } from "../models/scan.js";
import { planTripleScorer, TripleScorer } from "../models/triple-scorer.js";
import { Checkpoint } from "./checkpoint.js";
import { heldOutOf, lastPassFacts } from "./data.js";
import { isPath, type TrainOptions } from "./options.js";
import { type Order, planOrder } from "./order.js";
import { type Learner, Run } from "./run.js";
import { applyStart, shortenStart } from "./start.js";
import { Trainer, TrainerPlan, trainingThreads } from "./trainer.js";
import { knownAnswers, mrrOf } from "./validation.js";

export async function trainInMemory(platform: Platform, order: Order, options: TrainOptions): Promise<Model> {
  const { data, request } = order;
  const checkpoint = isPath(options.output)
    ? new Checkpoint(platform, options.output, data, request, options)
    : undefined;
  let snapshot = await checkpoint?.find();
  const settings = snapshot?.settings ?? order.settings;
  const { shape, course, validation } = planOrder({ ...order, settings });

  const threads = trainingThreads(platform, settings, options);
  const plan = new TrainerPlan(shape, settings, Math.max(course.factCount, course.reserved), threads);
  const { layout, resident } = plan;
  const scan =
    validation && new Scan(layout, inPlace(resident), threads, validation.queries, knownAnswers(validation, shape));
  const scorerPlan = planTripleScorer(layout, resident);
  using team = await Team.start(platform, layout, threads, options);
  team.wake();
  const trainer = new Trainer(plan, team);
  let best = snapshot?.best;
  let calibration: Calibration | undefined;
  const learner: Learner = {
    get updatesASecond() {
      return trainer.pace.updatesASecond;
    },
    threads: team.threads,
    grain: 1,
    mrr: async () => mrrOf(await scan!.standings(team)),
    keep: () => void (best = trainer.take(best)),
    async conclude() {
      if (best) trainer.put(best);
      trainer.check();
      const subject = { ...data, settings, facts: data.kept, heldOut: data.valid };
      calibration = calibrate(new TripleScorer(team.machine, scorerPlan), subject);
      if (course.reserved > 0) trainer.load(lastPassFacts(data, course.reserved, settings.seed));
    },
  };
  const run = new Run(learner, course, order.start, snapshot?.state);
  if (snapshot) {
    trainer.put(snapshot.weights);
    trainer.state.set(snapshot.optimizer);
    snapshot = undefined;
  } else {
    trainer.initialize();
    if (data.start) applyStart(trainer, await shortenStart(data.start, settings.dim, options));
  }
  trainer.load(data.kept);

  for (let stretch; (stretch = await run.next());) {
    run.record(await trainer.slice(stretch));
    if (run.state.lastPass) continue;
    options.onProgress?.(run.progress(trainer.loss));
    const isStopping = options.stop?.aborted ?? false;
    if (checkpoint?.isDue(isStopping)) {
      await checkpoint.keep({
        settings,
        state: run.state,
        weights: trainer.take(),
        best,
        optimizer: trainer.state.slice(),
      });
    }
    if (isStopping) run.stop();
  }
  options.onProgress?.(run.progress(trainer.loss));

  const content = {
    ...data,
    heldOut: heldOutOf(data),
    weights: trainer.take(best),
    calibration,
    settings: run.settings,
  };
  const model = new Model(platform, content, options, run.summary);
  if (options.output !== undefined) await model.save(options.output);
  if (!(run.summary.stopped && checkpoint?.exists)) await checkpoint?.remove();
  return model;
}
