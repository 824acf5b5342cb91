import type { Platform } from "../core/platform.js";
import { countFacts, type Graph } from "../graph/graph.js";
import { mergeSameAs } from "../graph/same-as.js";
import { countThreads } from "../kernels/team.js";
import type { Model } from "../models/model.js";
import { lendFacts, prepareData } from "./data.js";
import { chooseSettings } from "./defaults.js";
import { trainInMemory } from "./in-memory.js";
import { requestOf, type TrainOptions } from "./options.js";
import { choosePartitions } from "./partitions/count.js";
import { Partitioning } from "./partitions/partitioning.js";
import { findStart } from "./start.js";

/**
 * One schedule (`Run`) and one `Trainer` serve every size of graph. With one partition, the weights stay in the trainer's
 * memory. With more, or on a cluster, they pass through it from files.
 */
export async function train(platform: Platform, graph: Graph, options: TrainOptions = {}): Promise<Model> {
  const start = performance.now();
  const request = requestOf(options);
  const given = prepareData(options.sameAs === false ? graph : mergeSameAs(graph), options.valid);
  if (options.startFrom) {
    given.start = findStart(given.entities, options.startFrom);
    options.onNotice?.(`${given.start.ids.length} of ${given.entities.size} entities start from the given vectors.`);
  }
  const shape = {
    entityCount: given.entities.size,
    relationCount: given.relations.size,
    factCount: countFacts(given.facts),
  };
  const chosen = chooseSettings(shape, request, countThreads(platform, options));
  const settings = { ...chosen, partitions: choosePartitions(shape, chosen, options, platform.disk !== undefined) };

  // Where all lent facts are in one round's buckets, the last pass is one round.
  const partitioning = new Partitioning(shape.entityCount, settings.partitions ?? 1);
  const data = lendFacts(given, settings.seed, (head, tail) => partitioning.roundOf(head, tail) === 0);
  const order = { data, request, settings, start };
  if (partitioning.count === 1 && !options.cluster) return trainInMemory(platform, order, options);
  return (await import("./partitions/on-disk.js")).trainOnDisk(platform, order, partitioning, options);
}
