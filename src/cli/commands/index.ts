import type { Command } from "commander";
import * as accumulate from "./accumulate.js";
import * as analogy from "./analogy.js";
import * as assess from "./assess.js";
import * as audit from "./audit.js";
import * as bench from "./bench.js";
import * as classify from "./classify.js";
import * as demo from "./demo.js";
import * as discover from "./discover.js";
import * as evaluate from "./evaluate.js";
import * as explore from "./explore.js";
import * as exporting from "./export.js";
import * as extract from "./extract.js";
import * as info from "./info.js";
import * as link from "./link.js";
import * as neighbors from "./neighbors.js";
import * as predict from "./predict.js";
import * as refine from "./refine.js";
import * as score from "./score.js";
import * as split from "./split.js";
import * as train from "./train.js";
import * as tune from "./tune.js";
import * as update from "./update.js";
import * as worker from "./worker.js";

/** In the order of the help. */
const COMMANDS = {
  "Getting started:": [demo, info, explore],
  "Graph models:": [train, predict, score, discover, evaluate, classify, split, audit],
  "Text:": [accumulate, link, refine, extract],
  "Models and vectors alike:": [neighbors, analogy, assess, tune, update, exporting],
  "Machines:": [bench, worker],
};

export function registerCommands(program: Command): void {
  for (const [heading, commands] of Object.entries(COMMANDS)) {
    for (const { register } of commands) register(program.commandsGroup(heading));
  }
}
