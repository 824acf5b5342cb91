// kbvec beside its installed peers: npm run bench -- DATA [PART...]
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { chart } from "./chart.js";
import { beside } from "./commands.js";
import { RACES, run } from "./races.js";
import { Results } from "./results.js";
import { markdown } from "./table.js";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { results: { type: "string", default: "bench-results" } },
});
const [data, ...wanted] = positionals;

/** Benchmarks that print their own tables, with their arguments. */
const SCRIPTS = { search: [], kernels: [], scaling: [data], library: [data] };
const PARTS = [...RACES.map(({ name }) => name), ...Object.keys(SCRIPTS)];
const isWanted = (name) => wanted.length === 0 || wanted.some((start) => name.startsWith(start));

if (!data || !wanted.every((start) => PARTS.some((name) => name.startsWith(start)))) {
  console.error(`npm run bench -- DATA [PART...] [--results FOLDER]
  DATA holds graphs/ and text/. A part is one of these, or its start: ${PARTS.join(", ")}.
  Runs are kept in FOLDER (default: bench-results), and not repeated. KBVEC_PYTHON names the peers' Python.`);
  process.exit(2);
}

/** A part that cannot run, such as one whose peer is missing, does not stop the others. */
async function attempt(name, work) {
  try {
    if (isWanted(name)) await work();
  } catch (error) {
    console.error(`${name} is left out: ${error.message}`);
    process.exitCode = 1;
  }
}

function rowsOf({ target, goals, ours }) {
  return goals.map((goal) => {
    const [measure] = Object.keys(goal.scores);
    const point = goal.reached ?? ours.toSorted((a, b) => b.scores[measure] - a.scores[measure])[0];
    const scoresOf = ({ scores }) => Object.keys(goal.scores).map((name) => scores[name].toFixed(3).replace(/^0/, ""));
    const cells = (each) => [scoresOf(each).join(" / "), each.seconds.toFixed(each.seconds < 50 ? 1 : 0)];
    const lead = goal.reached ? goal.seconds / point.seconds : 0;
    const verdict = `${target}: ${lead >= target ? "met" : "missed"}`;
    return [goal.title, ...cells(goal), ...cells(point), lead ? lead.toFixed(1) : "not reached", verdict];
  });
}

console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.versions.node}\n`);
const results = new Results(flags.results);
const races = [];
for (const race of RACES) await attempt(race.name, async () => races.push(await run(race, data, results)));
if (races.length > 0) {
  const heading = ["peer", "its quality", "seconds", "kbvec's", "seconds", "times sooner", "target"];
  writeFileSync(results.path("time-to-quality.svg"), chart(races));
  console.log(`${markdown([heading, ...races.flatMap(rowsOf)])}\n\nChart: ${results.path("time-to-quality.svg")}\n`);
}
for (const [name, words] of Object.entries(SCRIPTS)) {
  await attempt(name, () => execFileSync(process.execPath, [beside(`${name}.js`), ...words], { stdio: "inherit" }));
}
