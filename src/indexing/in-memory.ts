import { allOf } from "../core/floats.js";
import { indexKeys } from "./index-keys.js";
import type { Job } from "./job.js";
import { Partitioning } from "./partitioning.js";
import { firstStanding, Schedule, type Shelf } from "./schedule.js";
import type { Settings } from "./settings.js";
import type { Vocabulary } from "./vocabulary.js";
import type { WeighedSource } from "./weighing.js";

type Arrays = Record<string, Float32Array>;

/** Runs the schedule with one partition, whose tables never leave the accumulator. */
export async function accumulateInMemory(
  job: Job,
  vocabulary: Vocabulary,
  sources: WeighedSource[],
  weights?: Settings["weights"],
) {
  const { labels } = vocabulary;
  const schedule = new Schedule(job, new Partitioning(labels.size, job.budget.bandLabels), weights);
  const shelf: Shelf<Arrays> = {
    put: async (_, arrays) => arrays,
    get: async (arrays, name) => arrays[name],
    keys: async () => indexKeys(labels, job.settings.seed),
    tallies: async () => vocabulary,
    pairsOf: async () => ({ sources, readInto: (piece, into) => job.spool.readInto(piece, into) }),
  };
  try {
    for (let standing = firstStanding<Arrays>(); ;) {
      const results = [await schedule.part(shelf, standing, 0)];
      if (standing.round === schedule.rounds - 1) {
        const { table, empty } = await schedule.finish(shelf, results, vocabulary);
        return { table: { ...table, rows: allOf(table.rows) }, empty };
      }
      standing = await schedule.join(shelf, standing, results);
    }
  } finally {
    schedule.stop();
  }
}
