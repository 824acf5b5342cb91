// How a graph model lies in a stored file. See docs/files.md.
import { type MemoryOptions, mostLoadedBytes } from "../core/budget.js";
import { InputError } from "../core/errors.js";
import { checkStored, damaged } from "../formats/stored/header.js";
import { labelTensors, readLabels } from "../formats/stored/label-tensors.js";
import type { TensorReader } from "../formats/stored/reader.js";
import type { Tensor, TensorFile } from "../formats/stored/tensors.js";
import type { Vocabulary } from "../graph/align.js";
import { countFacts, type Facts } from "../graph/graph.js";
import { type Calibration, CALIBRATION_BASES } from "./calibration.js";
import { checkSettings, type Settings } from "./settings.js";
import { parameterShape, type Shape, type StoredWeights } from "./weights.js";

export interface ModelContent extends Vocabulary {
  readonly settings: Settings;
  readonly weights: StoredWeights;
  /** The facts that it learnt. A lean model has none. */
  readonly facts: Facts;
  /** Validation facts: known, and not learnt. */
  readonly heldOut: Facts;
  /** Training always fits one. A model without is calibrated on its own facts when it is first asked. */
  readonly calibration?: Calibration;
}

export function shapeOf({ settings, entities, relations }: Omit<ModelContent, "weights" | "facts" | "heldOut">): Shape {
  return { model: settings.model, dim: settings.dim, entityCount: entities.size, relationCount: relations.size };
}

export const factTensor = (data: Facts): Tensor => ({ shape: [countFacts(data), 3], data });

const curveTensor = (data: Float32Array, { relationCount }: Shape): Tensor => ({
  shape: [relationCount, data.length / relationCount],
  data,
});

const calibrationMetadata = ({ against, basis, facts, variance }: Calibration) => ({ against, basis, facts, variance });

export function calibrationFile(calibration: Calibration, shape: Shape): Pick<TensorFile, "metadata" | "tensors"> {
  return {
    metadata: { calibration: calibrationMetadata(calibration) },
    tensors: {
      "calibration.scores": curveTensor(calibration.scores, shape),
      "calibration.log_odds": curveTensor(calibration.logOdds, shape),
      "calibration.relation_facts": { shape: [shape.relationCount], data: calibration.relationFacts },
    },
  };
}

export function toTensorFile(content: ModelContent, lean: boolean): TensorFile {
  const { settings, weights, entities, relations, facts, heldOut, calibration } = content;
  const shape = shapeOf(content);
  const calibrated = calibration && calibrationFile(calibration, shape);
  return {
    kind: "model",
    metadata: { settings, ...calibrated?.metadata },
    tensors: {
      entities: { shape: [shape.entityCount, shape.dim], data: weights.entities },
      relations: { shape: parameterShape(shape), data: weights.parameters },
      ...labelTensors("entity_labels", entities),
      ...labelTensors("relation_labels", relations),
      ...calibrated?.tensors,
      ...(!lean && facts.length > 0 && { facts: factTensor(facts) }),
      ...(!lean && heldOut.length > 0 && { held_out: factTensor(heldOut) }),
    },
  };
}

export function readSettings(file: TensorReader): Settings {
  if (file.kind !== "model") {
    throw new InputError(`this is a ${file.kind} file, not a graph model. Give a file that kbvec train wrote.`, {
      file: file.name,
    });
  }
  return storedSettings(file);
}

/** The settings of a model or a checkpoint. */
export function storedSettings({ name, metadata }: TensorReader): Settings {
  const settings = metadata.settings as Settings | undefined;
  if (!settings?.model || !settings.dim) throw damaged(name, "it has no settings");
  checkStored(name, () => checkSettings(settings));
  return settings;
}

async function readFacts(file: TensorReader, name: string, { entityCount, relationCount }: Shape): Promise<Facts> {
  if (!file.has(name)) return new Uint32Array(0);
  const facts = await file.read(name, Uint32Array, [file.shapeOf(name)[0], 3]);
  for (let at = 0; at < facts.length; at += 3) {
    if (facts[at] >= entityCount || facts[at + 1] >= relationCount || facts[at + 2] >= entityCount) {
      throw damaged(file.name, `"${name}" names a label that it lacks`);
    }
  }
  return facts;
}

export async function readCalibration(file: TensorReader, { relationCount }: Shape): Promise<Calibration | undefined> {
  const stated = file.metadata.calibration as Calibration | undefined;
  if (!stated) return undefined;
  const shape = [relationCount, file.shapeOf("calibration.scores")[1]];
  const scores = await file.read("calibration.scores", Float32Array, shape);
  const logOdds = await file.read("calibration.log_odds", Float32Array, shape);
  const relationFacts = await file.read("calibration.relation_facts", Uint32Array, [relationCount]);
  const rises = scores.every((score, at) => Number.isFinite(score) && (at % shape[1] === 0 || score > scores[at - 1]));
  const isStated = CALIBRATION_BASES.includes(stated.basis) && stated.variance > 0;
  if (!(isStated && shape[1] > 1 && rises && logOdds.every(Number.isFinite)))
    throw damaged(file.name, "its calibration is not valid");
  return { ...calibrationMetadata(stated), scores, logOdds, relationFacts };
}

/** All of a stored model but its labels and facts. */
export async function readLearnt(file: TensorReader, labels: Vocabulary, options: MemoryOptions) {
  const settings = readSettings(file);
  const shape = shapeOf({ ...labels, settings });
  const weights = {
    entities: await file.floats("entities", [shape.entityCount, shape.dim], mostLoadedBytes(options)),
    parameters: await file.read("relations", Float32Array, parameterShape(shape)),
  };
  return { settings, weights, calibration: await readCalibration(file, shape) };
}

export async function fromTensorFile(file: TensorReader, options: MemoryOptions = {}): Promise<ModelContent> {
  const settings = readSettings(file);
  const entities = await readLabels(file, "entity_labels");
  const relations = await readLabels(file, "relation_labels");
  const shape = shapeOf({ settings, entities, relations });
  const facts = await readFacts(file, "facts", shape);
  const heldOut = await readFacts(file, "held_out", shape);
  return { entities, relations, facts, heldOut, ...(await readLearnt(file, { entities, relations }, options)) };
}
