import type { Graph } from "../graph/graph.js";
import type { Model } from "../models/model.js";
import { train, type TrainOptions } from "../node/api/training.js";
import { notice } from "./output.js";
import { withProgress } from "./progress.js";

const INTERRUPTED = 130;

/** Trains with a progress bar. The first Ctrl-C keeps the best model so far, and a second gives up. */
export async function trainInteractively(graph: Graph, options: TrainOptions): Promise<Model> {
  const stop = new AbortController();
  return withProgress(async (bar) => {
    let interruptedAt = Infinity;
    const say = (message: string) => {
      bar.end();
      notice(message);
    };
    const onInterrupt = () => {
      // npm and npx pass on a signal that the terminal has already sent, so one press can arrive twice.
      if (performance.now() - interruptedAt > 500) process.exit(INTERRUPTED);
      if (stop.signal.aborted) return;
      interruptedAt = performance.now();
      say("Stopping, and keeping the best model so far. Press Ctrl-C again to quit without it.");
      stop.abort();
    };
    process.on("SIGINT", onInterrupt);
    try {
      return await train(graph, {
        ...options,
        stop: stop.signal,
        onNotice: say,
        onProgress({ loss, validationMrr, ...progress }) {
          const validation = validationMrr === undefined ? "" : `, validation MRR ${validationMrr.toFixed(3)}`;
          bar.show(progress, `loss ${loss.toFixed(3)}${validation}`);
        },
      });
    } finally {
      process.off("SIGINT", onInterrupt);
    }
  });
}
