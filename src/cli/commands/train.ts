import { type Command, Option } from "commander";
import { grouped } from "../../core/numbers.js";
import { MODEL_NAMES } from "../../models/architectures.js";
import { RECIPE_NAMES } from "../../models/settings.js";
import type { TrainOptions } from "../../node/api/training.js";
import { requestOf } from "../../train/options.js";
import { addCommonOptions, type CommonFlags, number, runOptions } from "../flags.js";
import {
  addFilterOptions,
  addInputOptions,
  addSourceOptions,
  type InputFlags,
  loadGraph,
  loadSideGraph,
} from "../input.js";
import { print, printJson } from "../output.js";
import { checkOutput } from "../overwrite.js";

type Passed =
  | "model"
  | "recipe"
  | "dim"
  | "epochs"
  | "updates"
  | "time"
  | "rate"
  | "negatives"
  | "checkpointEvery"
  | "resume"
  | "partitions"
  | "memory"
  | "cluster";
type Flags = CommonFlags &
  InputFlags &
  Pick<TrainOptions, Passed> & { output: string; valid?: string; settings?: string; startFrom?: string };

async function run(sources: string[], flags: Flags): Promise<void> {
  const { readSettings } = await import("../../node/api/training.js");
  const { loadVectors } = await import("../../node/api/vectors.js");
  const { trainInteractively } = await import("../training.js");
  const settings = flags.settings === undefined ? undefined : await readSettings(flags.settings);
  const options = {
    ...flags,
    ...(await runOptions(flags)),
    settings,
    valid: undefined,
    startFrom: undefined,
  } as TrainOptions;
  // Reading can take minutes, so a slip in the options shows first.
  requestOf(options);
  const inputs = [flags.valid, flags.settings, flags.startFrom, flags.names, flags.alignment] as string[];
  await checkOutput(flags.output, [...sources, ...inputs]);
  const startFrom = flags.startFrom === undefined ? undefined : await loadVectors(flags.startFrom);
  const graph = await loadGraph(sources, flags);
  const valid = flags.valid === undefined ? undefined : await loadSideGraph(flags.valid, flags);
  const model = await trainInteractively(graph, { ...options, valid, startFrom });

  const training = model.training!;
  if (flags.output === "-") return;
  if (flags.json) return printJson({ ...training, output: flags.output, settings: model.settings });
  const validation =
    training.validationMrr === undefined ? "" : ` Validation MRR ${training.validationMrr.toFixed(3)}.`;
  print(
    `Trained ${model.settings.model} with ${model.settings.dim} dimensions on ${grouped(model.facts.length / 3)} facts: ${grouped(training.updates)} updates in ${training.seconds.toFixed(1)} s.${validation}`,
  );
  print(`Saved ${flags.output}.`);
}

export function register(program: Command): void {
  const command = program
    .command("train")
    .description("learn a model from a graph")
    .argument("<graph...>", "files, a folder of splits, - for standard input, or wordnet")
    .requiredOption("-o, --output <file>", "where the model goes")
    .addOption(new Option("--model <name>", "the kind of model (default: se)").choices(MODEL_NAMES))
    .addOption(new Option("--recipe <name>", "how it is trained (default: fast)").choices(RECIPE_NAMES))
    .option("--dim <n>", "floats in an entity's vector", number)
    .option("--epochs <n>", "a budget of passes over the facts", number)
    .option("--updates <n>", "a budget of facts seen", number)
    .option("--time <seconds>", "a budget of time", number)
    .option("--valid <graph>", "facts to steer by (default: the folder's, or a slice of the graph)")
    .option("--rate <x>", "the learning rate", number)
    .option("--negatives <n>", "false answers that each true one is compared with", number)
    .option("--settings <file>", "take settings from a model, or from the JSON of kbvec tune")
    .option("--start-from <vectors>", "start the entities from these vectors, where they have one")
    .option("--checkpoint-every <seconds>", "time between checkpoints (default: 60)", number)
    .option("--resume", "go on from the output's checkpoint, and refuse one of another run")
    .option("--partitions <n>", "split the entities into this many parts on disk (default: by --memory)", number)
    .option("--memory <MiB>", "the budget of memory (default: 4096)", number)
    .option("--cluster <address>", "run on the workers of this Temporal server")
    .action(run);
  addCommonOptions(
    addSourceOptions(addFilterOptions(addInputOptions(command))),
    "kbvec train facts.csv -o facts.safetensors --time 30",
  );
}
