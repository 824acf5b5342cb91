// Numbers for every entity and relation, spread over a job's files.
import type { Floats } from "../../core/floats.js";
import { flat } from "../../formats/stored/tensors.js";
import type { FileRef } from "../../jobs/rounds.js";
import type { Workspace } from "../../jobs/workspace.js";
import type { StoredWeights } from "../../models/weights.js";
import type { Partitioning } from "./partitioning.js";

/** The files hold both. */
const HOLDINGS = ["weights", "optimizer"] as const;
export type Holding = (typeof HOLDINGS)[number];

export interface Spread {
  /** The file of the visit that last had each partition. */
  partitions: FileRef[];
  relations: FileRef;
}

export async function readPartition(workspace: Workspace, spread: Spread, holding: Holding, partition: number) {
  return (await workspace.open(spread.partitions[partition])).floats(`${holding}.${partition}`, undefined, 0);
}

export async function readRelations(workspace: Workspace, file: FileRef, holding: Holding): Promise<Float32Array> {
  return (await workspace.open(file)).read(`${holding}.relations`, Float32Array);
}

/** The weights as one model's, read from the partitions as they are asked for. */
export async function weightsOf(
  workspace: Workspace,
  spread: Spread,
  partitioning: Partitioning,
  dim: number,
): Promise<StoredWeights> {
  const tables = await Promise.all(spread.partitions.map((_, at) => readPartition(workspace, spread, "weights", at)));
  const entities: Floats = {
    length: partitioning.entityCount * dim,
    subarray(start, end) {
      const first = Math.floor(start / dim);
      const rows = new Float32Array((Math.ceil(end / dim) - first) * dim);
      for (let at = 0, id = first; at < rows.length; at += dim, id++) {
        const from = partitioning.rowOf(id) * dim;
        rows.set(tables[partitioning.partitionOf(id)].subarray(from, from + dim), at);
      }
      return rows.subarray(start - first * dim, end - first * dim);
    },
  };
  return { entities, parameters: await readRelations(workspace, spread.relations, "weights") };
}

/**
 * Each relation's mean over the visits of a round, by how many of its facts each had. They are summed in the visits'
 * order, whichever ended first.
 */
export async function mergeRelations(workspace: Workspace, visits: FileRef[]): Promise<FileRef> {
  const uses = await Promise.all(visits.map(async (visit) => (await workspace.open(visit)).read("uses", Uint32Array)));
  const merge = async (holding: Holding) => {
    const means = await readRelations(workspace, visits[0], holding);
    const totals = uses[0].slice();
    const length = means.length / totals.length;
    for (let visit = 1; visit < visits.length; visit++) {
      const values = await readRelations(workspace, visits[visit], holding);
      uses[visit].forEach((count, relation) => {
        if (count === 0) return;
        const share = count / (totals[relation] += count);
        for (let at = relation * length; at < (relation + 1) * length; at++)
          means[at] += share * (values[at] - means[at]);
      });
    }
    return [`${holding}.relations`, flat(means)] as const;
  };
  return workspace.write("relations", { tensors: Object.fromEntries(await Promise.all(HOLDINGS.map(merge))) });
}
