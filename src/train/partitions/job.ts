// Training as a job on disk. A part is a visit to one bucket, and a join goes on with the `Run`.
import type { RunOptions } from "../../core/options.js";
import type { Platform } from "../../core/platform.js";
import type { JobKind } from "../../jobs/steps.js";
import { sum } from "../../core/numbers.js";
import type { TrainOptions } from "../options.js";
import { Run } from "../run.js";
import type { JobData } from "./data-file.js";
import { PartitionedLearner } from "./learner.js";
import type { Report, State } from "./state.js";
import { Visitor } from "./visitor.js";

/** The command that read the graph gives its `data`. A worker finds it in the folder. */
export function trainingJob(
  platform: Platform,
  { onProgress, ...options }: RunOptions & Pick<TrainOptions, "onProgress">,
  data?: JobData,
): JobKind<State, Report> {
  let visitor: Visitor | undefined;
  const close = () => {
    visitor?.stop();
    visitor = undefined;
  };
  return {
    close,

    async part(workspace, state, index) {
      visitor ??= await Visitor.start(platform, state, options);
      const run = new Run(
        new PartitionedLearner(workspace, state, options, close),
        state.course,
        performance.now(),
        state.run,
      );
      const earlier = state.current!.visits.slice(0, index).map(({ stretch }) => stretch.until);
      return visitor.visit(workspace, state, index, (updates, loss) =>
        onProgress?.(run.progress(loss, sum(earlier) + updates)),
      );
    },

    async join(workspace, state, outcome) {
      const learner = new PartitionedLearner(workspace, state, options, close, data);
      const run = new Run(learner, state.course, performance.now() - 1000 * outcome.seconds, state.run);
      const { cursor, loss } = state.current ? await learner.merge(outcome) : { cursor: run.state.cursor, loss: 0 };
      run.record(cursor);
      if (outcome.stop) run.stop();
      const stretch = await run.next();
      const end = { report: { progress: run.progress(loss), summary: run.summary }, isStopped: run.summary.stopped };
      if (!stretch) return { ...end, result: await learner.finish(run.settings) };
      const parts = await learner.plan(stretch);
      return { ...end, parts, state: { ...state, run: run.state } };
    },
  };
}
