// Time to quality: trains on a graph for each budget with the default settings, and ranks its test facts.
import { parseArgs } from "node:util";
import { kbvec, temporary } from "./commands.js";

const USAGE = `node bench/quality.js <folder of splits, or wordnet> <seconds, or "default">... [options]
  --model NAME   se (default), transe, rotate or complex
  --threads N    default: 2
  --raw          raw ranks, in place of filtered ones`;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    model: { type: "string", default: "se" },
    threads: { type: "string", default: "2" },
    raw: { type: "boolean" },
  },
});
const [graph, ...budgets] = positionals;
if (budgets.length === 0) {
  console.error(USAGE);
  process.exit(2);
}

const model = temporary("model.safetensors");
for (const budget of budgets) {
  const time = budget === "default" ? [] : ["--time", budget];
  const run = kbvec("train", graph, "-o", model, "--model", flags.model, "--threads", flags.threads, ...time);
  const { protocol, mrr, hits10, queries, skipped } = kbvec("evaluate", model, graph, ...(flags.raw ? ["--raw"] : []));
  const figures = (share) => `MRR ${(share * mrr).toFixed(4)}, Hits@10 ${(share * hits10).toFixed(4)}`;
  console.log(
    `${flags.model}, d = ${run.settings.dim}, ${(run.updates / 1e6).toFixed(1)} million updates in ${run.seconds.toFixed(1)} s`,
    `(whole command ${run.wallSeconds.toFixed(1)} s, ${run.megabytes} MB): ${protocol} ${figures(1)}`,
    skipped > 0 ? `(skipped as misses: ${figures(queries / (queries + skipped))})` : "",
  );
}
