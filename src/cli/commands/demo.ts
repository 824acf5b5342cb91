import type { Command } from "commander";
import { grouped } from "../../core/numbers.js";
import { readGraph } from "../../node/api/graphs.js";
import { evaluate } from "../../node/api/models.js";
import { requestOf } from "../../train/options.js";
import { printFigures } from "../figures.js";
import { addCommonOptions, type CommonFlags, number, runOptions } from "../flags.js";
import { notice, print, printJson, printTable } from "../output.js";

const SECONDS = 30;
const QUESTIONS = [
  { head: "door_1", relation: "has_part" },
  { head: "everest_1", relation: "part_of" },
];
const SIMILAR_TO = ["lawn_tennis_1", "artist_1"];
const TOP = 5;

async function run(flags: CommonFlags & { time?: number; output?: string }): Promise<void> {
  const { trainInteractively } = await import("../training.js");
  const { time = SECONDS, output } = flags;
  const options = await runOptions(flags);
  requestOf({ ...options, time });
  const graph = await readGraph("wordnet");
  notice(
    `Training Structured Embeddings for ${time} s on WordNet: ${grouped(graph.facts.length / 3)} facts about ${grouped(graph.entities.size)} entities.`,
  );
  const model = await trainInteractively(graph, { ...options, time, output });
  if (output === "-") return;
  const filtered = await evaluate(model, graph);
  const raw = await evaluate(model, graph, { raw: true });
  const predictions = await Promise.all(
    QUESTIONS.map(async (question) => ({ ...question, answers: await model.predict(question, { top: TOP }) })),
  );
  const neighbors = await Promise.all(
    SIMILAR_TO.map(async (label) => ({ label, neighbors: await model.neighbors(label, { top: TOP }) })),
  );
  if (flags.json) return printJson({ ...model.training, filtered, raw, predictions, neighbors });

  print(`Trained on ${grouped(model.training!.updates)} updates in ${model.training!.seconds.toFixed(1)} s.\n`);
  printFigures("held-out facts", [
    ["filtered", filtered],
    ["raw", raw],
  ]);
  print("Most of WordNet's relations have their inverse in the graph, which makes this test easy.");
  for (const { head, relation, answers } of predictions) {
    print("");
    printTable(
      [`${head} ${relation} ?`, "score", ""],
      answers.map(({ label, score, known }) => [label, score, known ? "known" : "new"]),
    );
  }
  for (const { label, neighbors: nearest } of neighbors) {
    print("");
    printTable(
      [`nearest to ${label}`, "score"],
      nearest.map((neighbor) => [neighbor.label, neighbor.score]),
    );
  }
}

export function register(program: Command): void {
  const command = program
    .command("demo")
    .description("train on the built-in WordNet, and print its quality and a few answers")
    .option("--time <seconds>", `how long to train (default: ${SECONDS})`, number)
    .option("-o, --output <file>", "also save the model")
    .action(run);
  addCommonOptions(command, "kbvec demo -o wordnet.safetensors");
}
