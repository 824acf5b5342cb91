// Prints Tables 3 to 6 of "Learning Structured Embeddings of Knowledge Bases" (Bordes, Weston, Collobert and Bengio,
// 2011) for the built-in WordNet and for FB13, under both recipes, beside the published figures.
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { evaluate, loadModel, readGraph, train } from "../dist/index.js";

const USAGE = `node bench/paper-tables.js <data folder> <models folder> [options]
  --updates N       for the paper recipe (default: 1.5e9)
  --fast-updates N  for the fast recipe (default: its own choice, or --updates where that is given and is fewer)
  --graphs a,b      wordnet, fb13 (default: both)
  --recipes a,b     paper, fast (default: both)
  --ranked N        how many training facts, and how many test facts, are ranked (default: 4000)
  --no-emb          leave out the EMB baseline, which takes as many updates again
  --threads N
A model that the folder already has, as GRAPH-RECIPE.safetensors, is used as it is.`;
const PAPER_UPDATES = 1.5e9;
const PUBLISHED_UPDATES = PAPER_UPDATES.toLocaleString("en");
/** The fast recipe needs far fewer updates than the paper's. A count below this is taken for a quick trial of both. */
const TRIAL_UPDATES = 1e7;

/** Mean ranks and top-10 percentages: WordNet's heads and tails, and Freebase's tails. */
// prettier-ignore
const PUBLISHED = {
  "Counts": { train: [[662.7, 804.1, 541.8], [5.0, 5.0, 0.4]], test: [[6202.3, 5894.2, 804.9], [0.3, 1.3, 1.7]] },
  "EMB": { train: [[16.2, 23.3], [76.4, 75.7]], test: [[3414.7, 3380.8], [4.0, 4.1]] },
  "EMB_MT": { train: [[13.6, 20.9, 2.9], [83.9, 82.0, 95.8]], test: [[97.3, 223.0, 317.2], [71.7, 76.7, 14.0]] },
  "EMB_MT+KDE": { train: [[11.8, 19.9, 1.6], [88.1, 85.8, 99.2]], test: [[87.8, 192.5, 314.5], [64.2, 68.3, 17.0]] },
};
/** The sides that are ranked, each with its place in the published rows. */
const SIDES = { wordnet: { head: 0, tail: 1 }, fb13: { tail: 2 } };
/** The two questions of Table 5 that ask for a tail. */
// prettier-ignore
const QUESTIONS = [
  [{ head: "everest_1", relation: "part_of" }, "north_vietnam_1 hindu_kush_1 karakoram_1 federal_2 burma_1"],
  [{ head: "brain_1", relation: "has_part" }, "subthalamic_nucleus_1 cladode_1 subthalamus_1 fluid_ounce_1 sympathetic_nervous_system_1"],
];
const NEIGHBOURS = {
  wordnet: {
    lawn_tennis_1: "badminton_1 squash_4 baseball_1 cricket_2 hockey_2",
    artist_1: "critic_1 part_7 singer_1 prospector_1 condition_3",
    field_1: "yard_9 picnic_area_1 center_stage_1 range_11 eden_1",
    field_2: "universal_set_1 diagonal_3 analysis_situs_1 positive_10 oblique_3",
  },
  fb13: {
    pablo_picasso: "lin_liang zhou_fang wu_guanzhong paul_cezanne yves_klein",
    audrey_hepburn: "wil_van_gogh signe_hasso joyce_grenfell greta_garbo ingrid_bergman",
    painter: "artist printmaker visual_artist struct._engineer producer",
    stanford_university:
      "univ._of_california city_univ._of_new_york stanford_law_school virginia_union_univ. cornell_university",
  },
};

const text = { type: "string" };
const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    updates: text,
    "fast-updates": text,
    graphs: text,
    recipes: text,
    threads: text,
    ranked: { ...text, default: "4000" },
    "no-emb": { type: "boolean" },
  },
});
const graphNames = (flags.graphs ?? "wordnet,fb13").split(",");
const recipes = (flags.recipes ?? "paper,fast").split(",");
const areKnown = graphNames.every((name) => name in NEIGHBOURS) && recipes.every((name) => /^(paper|fast)$/.test(name));
if (positionals.length !== 2 || !areKnown) {
  console.error(USAGE);
  process.exit(2);
}
const [dataFolder, modelFolder] = positionals;
const threads = flags.threads && Number(flags.threads);
const paperUpdates = Number(flags.updates ?? PAPER_UPDATES);
const trialUpdates = paperUpdates < TRIAL_UPDATES ? paperUpdates : undefined;
const updatesOf = { paper: paperUpdates, fast: flags["fast-updates"] ? Number(flags["fast-updates"]) : trialUpdates };

/** The model that the folder has under this name, trained first if it is not there. */
async function modelOf(name, graph, recipe, updates) {
  const output = join(modelFolder, `${name}.safetensors`);
  if (!existsSync(output)) {
    console.error(`Training ${output}`);
    return train(graph, { recipe, updates, threads, output, settings: { stopEarly: false } });
  }
  const model = await loadModel(output, { threads });
  const { settings, facts } = model;
  if (settings.model === "se" && settings.recipe === recipe && facts.length === graph.facts.length) return model;
  console.error(`${output} is not the model se, trained by the ${recipe} recipe on this graph. Move it away.`);
  return process.exit(1);
}

/** The updates that these models had in all. One that was free to stop early does not record whether it did. */
function updatesIn(models) {
  const ran = ({ settings: { schedule, updates } }) => schedule?.stoppedAt ?? schedule?.ends.at(-1) ?? updates;
  const total = models.reduce((sum, model) => sum + ran(model), 0).toLocaleString("en");
  return models.some(({ settings }) => settings.stopEarly) ? `up to ${total}` : total;
}

/** EMB shares nothing between relations, so it is one model for each, with the relation's share of the updates. */
async function separateModels(name, graph, model) {
  const { recipe } = model.settings;
  const updates = updatesOf[recipe] ?? model.settings.updates;
  const models = [];
  for (const relation of graph.relations) {
    const own = await readGraph(graph, { keepRelations: [relation] });
    const share = Math.max(1, Math.round((updates * own.facts.length) / graph.facts.length));
    models.push(await modelOf(`${name}-emb-${relation}`, own, recipe, share));
  }
  return models;
}

/** Evenly spaced facts. */
function sample(facts) {
  const count = facts.length / 3;
  const size = Math.min(count, Number(flags.ranked));
  return new Uint32Array(3 * size).map(
    (_, at) => facts[3 * Math.floor((Math.floor(at / 3) * count) / size) + (at % 3)],
  );
}

async function measure(name, graph, recipe) {
  const model = await modelOf(`${name}-${recipe}`, graph, recipe, updatesOf[recipe]);
  const scorers = { Counts: "counts", EMB_MT: "model", "EMB_MT+KDE": "density" };
  // As in the paper, Freebase has no EMB, and is asked only for tails.
  if (name === "wordnet" && !flags["no-emb"]) scorers.EMB = await separateModels(`${name}-${recipe}`, graph, model);
  const side = name === "fb13" ? "tail" : undefined;
  const splits = { train: { ...graph, test: sample(graph.facts) }, test: { ...graph, test: sample(graph.test) } };
  const figures = {};
  for (const [method, scorer] of Object.entries(scorers)) {
    console.error(`Ranking ${name}, ${recipe}, by ${method}`);
    figures[method] = { updates: scorer === "counts" ? undefined : updatesIn(method === "EMB" ? scorer : [model]) };
    for (const [split, facts] of Object.entries(splits))
      figures[method][split] = await evaluate(model, facts, { raw: true, scorer, side });
  }
  return { model, figures, filtered: await evaluate(model, splits.train, { scorer: "density", side }) };
}

function printTable(title, header, rows) {
  const line = (cells) => `| ${cells.join(" | ")} |`;
  console.log([`## ${title}`, "", line(header), line(header.map(() => "---")), ...rows.map(line), ""].join("\n"));
}

const results = {};

function printRanks(title, table, read) {
  for (const name of graphNames) {
    const columns = ["train", "test"].flatMap((split) => Object.keys(SIDES[name]).map((side) => [split, side]));
    const row = (start, cellOf) => [...start, ...columns.map((column) => cellOf(...column).toFixed(1))];
    const rows = Object.entries(PUBLISHED).flatMap(([method, published]) => {
      // Counts learns nothing, so one recipe's row is every recipe's.
      const isCounts = method === "Counts";
      const ours = recipes.filter((recipe, at) => results[name][recipe].figures[method] && !(isCounts && at > 0));
      if (ours.length === 0) return [];
      return [
        row(
          [method, "published", isCounts ? "–" : PUBLISHED_UPDATES],
          (split, side) => published[split][table][SIDES[name][side]],
        ),
        ...ours.map((recipe) => {
          const figures = results[name][recipe].figures[method];
          return row(["", isCounts ? "kbvec" : recipe, figures.updates ?? "–"], (split, side) =>
            read(figures[split][side]),
          );
        }),
      ];
    });
    printTable(
      `${title}, ${name}`,
      ["method", "source", "updates", ...columns.map((column) => column.join(" "))],
      rows,
    );
  }
}

/** A row for the published list and one for each recipe's. */
async function listRows(title, name, published, ask) {
  const rows = [[title, "published", PUBLISHED_UPDATES, published.replaceAll(" ", ", ")]];
  for (const recipe of recipes) {
    const labels = await ask(results[name][recipe].model).then(
      (answers) => answers.map(({ label }) => label).join(", "),
      (error) => (error.name === "UnknownLabelError" ? `(the graph lacks ${error.label})` : Promise.reject(error)),
    );
    rows.push(["", recipe, updatesIn([results[name][recipe].model]), labels]);
  }
  return rows;
}

mkdirSync(modelFolder, { recursive: true });
for (const name of graphNames) {
  const folder = [join(dataFolder, "graphs", name), join(dataFolder, name)].find(existsSync);
  const graph = await readGraph(name === "wordnet" ? name : (folder ?? join(dataFolder, name)));
  results[name] = {};
  for (const recipe of recipes) results[name][recipe] = await measure(name, graph, recipe);
}

printTable(
  `Models, each ranking up to ${flags.ranked} training facts and as many test facts`,
  [
    "graph",
    "recipe",
    "entities",
    "facts",
    "dim",
    "updates",
    "σ²",
    "KDE's filtered mean rank of training facts (published for WordNet: 1.1, 1.3)",
  ],
  await Promise.all(
    graphNames.flatMap((name) =>
      recipes.map(async (recipe) => {
        const { model, filtered } = results[name][recipe];
        const ranks = [filtered.head, filtered.tail]
          .filter(({ queries }) => queries)
          .map(({ meanRank }) => meanRank.toFixed(2));
        const { dim } = model.settings;
        const { variance } = await model.calibrated();
        return [
          name,
          recipe,
          model.entities.size,
          model.facts.length / 3,
          dim,
          updatesIn([model]),
          variance.toPrecision(2),
          ranks.join(", "),
        ];
      }),
    ),
  ),
);
printRanks("Table 3: raw mean rank", 0, ({ meanRank }) => meanRank);
printRanks("Table 4: raw top 10, in per cent", 1, ({ hits10 }) => 100 * hits10);

const [answers, neighbours] = [[], []];
for (const [question, published] of results.wordnet ? QUESTIONS : []) {
  const { head, relation } = question;
  const ask = (model) => model.predict(question, { density: true, novel: true, top: 5 });
  answers.push(...(await listRows(`${head} ${relation} ?`, "wordnet", published, ask)));
}
for (const name of graphNames) {
  for (const [label, published] of Object.entries(NEIGHBOURS[name])) {
    neighbours.push(...(await listRows(label, name, published, (model) => model.neighbors(label, { top: 5 }))));
  }
}
printTable("Table 5: new answers, by density", ["question", "source", "updates", "answers"], answers);
printTable("Table 6: nearest entities, by L1 distance", ["entity", "source", "updates", "neighbours"], neighbours);
