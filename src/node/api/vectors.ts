import { resolve } from "node:path";
import { OptionError } from "../../core/errors.js";
import type { Source, Target } from "../../core/io.js";
import type { TaskName } from "../../evaluate/assess.js";
import type { Assessment, AssessOptions } from "../../evaluate/assessment.js";
import type { CreateVectorsOptions, LabelledVector } from "../../vectors/create.js";
import type { ExportOptions, ExportReport } from "../../vectors/export.js";
import type { LoadVectorsOptions } from "../../vectors/load.js";
import type { Vectors } from "../../vectors/vectors.js";
import { openVectors, openVectorsOrModel, type VectorsSource } from "../given-vectors.js";
import { areSameFile } from "../paths.js";
import { platform } from "../platform.js";

export type { Section } from "../../evaluate/assessment.js";
export type { ExportFormat } from "../../vectors/export.js";
export type { Kind, Metric } from "../../vectors/table.js";
export type { Neighbor, NeighborOptions, Query } from "../../vectors/vectors.js";
export type {
  Assessment,
  AssessOptions,
  CreateVectorsOptions,
  LabelledVector,
  ExportOptions,
  ExportReport,
  LoadVectorsOptions,
  TaskName,
  Vectors,
  VectorsSource,
};

/** Opens stored vectors, a graph model's entities, or a word2vec or GloVe file, which may be compressed. */
export async function loadVectors(source: Source, options: LoadVectorsOptions = {}): Promise<Vectors> {
  return (await import("../../vectors/load.js")).loadVectors(platform, source, options);
}

/** Vectors from numbers of your own, which are copied. */
export async function createVectors(entries: Iterable<LabelledVector>, options: CreateVectorsOptions = {}) {
  return (await import("../../vectors/create.js")).createVectors(platform, entries, options);
}

/** Writes vectors, or a graph model's entities, in another tool's format. */
export async function exportVectors(
  from: VectorsSource,
  target: Target,
  options: ExportOptions & LoadVectorsOptions,
): Promise<ExportReport> {
  const { checkExport, exportVectors } = await import("../../vectors/export.js");
  const paths = checkExport(target, options).filter((path) => typeof path === "string");
  if (paths.length > 1 && resolve(paths[0]) === resolve(paths[1])) {
    throw new OptionError("The vectors and their labels need a file each.");
  }
  for (const path of paths) {
    if (typeof from === "string" && (await areSameFile(from, path))) {
      throw new OptionError(`The export would replace its own source, ${from}. Choose another path.`);
    }
  }
  return exportVectors(platform, await openVectorsOrModel(from, options), target, options);
}

/** Scores vectors on a public set, given as a file or a folder, or on questions drawn from a file of types. */
export async function assess(
  from: VectorsSource,
  task: TaskName,
  set: Source,
  options: AssessOptions & LoadVectorsOptions = {},
): Promise<Assessment> {
  const { assess, checkAssessment } = await import("../../evaluate/assess.js");
  checkAssessment(task, options);
  return assess(platform, await openVectors(from, options), task, set, options);
}
