// How a graph model lies in a stored file. See docs/models.md.
import { InputError, OptionError } from "../core/errors.js";
import { damaged } from "../formats/tensor-file-header.js";
import { labelTensors, readLabels, type Tensor, type TensorFile, type TensorReader } from "../formats/tensor-file.js";
import type { Vocabulary } from "../graph/align.js";
import { countFacts, type Facts } from "../graph/graph.js";
import { checkSettings, type Settings } from "./settings.js";
import { parameterShape, type Shape, type Weights } from "./weights.js";

export interface ModelContent extends Vocabulary {
  readonly settings: Settings;
  readonly weights: Weights;
  /** The facts that it learnt. A lean model has none. */
  readonly facts: Facts;
  /** Validation facts: known, and not learnt. */
  readonly heldOut: Facts;
}

export function shapeOf({ settings, entities, relations }: Omit<ModelContent, "weights" | "facts" | "heldOut">): Shape {
  return { model: settings.model, dim: settings.dim, entityCount: entities.size, relationCount: relations.size };
}

const factTensor = (data: Facts): Tensor => ({ shape: [countFacts(data), 3], data });

export function toTensorFile(content: ModelContent, lean: boolean): TensorFile {
  const { settings, weights, entities, relations, facts, heldOut } = content;
  const shape = shapeOf(content);
  // Equal settings give equal bytes, in whatever order they were given.
  const sorted = Object.fromEntries(Object.entries(settings).sort(([a], [b]) => (a < b ? -1 : 1)));
  return {
    kind: "model",
    metadata: { settings: sorted },
    tensors: {
      entities: { shape: [shape.entityCount, shape.dim], data: weights.entities },
      relations: { shape: parameterShape(shape), data: weights.parameters },
      ...labelTensors("entity_labels", entities),
      ...labelTensors("relation_labels", relations),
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
  const settings = file.metadata.settings as Settings | undefined;
  if (!settings?.model || !settings.dim) throw damaged(file.name, "it has no settings");
  try {
    checkSettings(settings);
  } catch (error) {
    throw error instanceof OptionError ? damaged(file.name, `its ${error.message.slice(0, -1)}`) : error;
  }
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

export async function fromTensorFile(file: TensorReader): Promise<ModelContent> {
  const settings = readSettings(file);
  const entities = await readLabels(file, "entity_labels");
  const relations = await readLabels(file, "relation_labels");
  const shape = shapeOf({ settings, entities, relations });
  const weights = {
    entities: await file.read("entities", Float32Array, [shape.entityCount, shape.dim]),
    parameters: await file.read("relations", Float32Array, parameterShape(shape)),
  };
  const facts = await readFacts(file, "facts", shape);
  return { settings, entities, relations, weights, facts, heldOut: await readFacts(file, "held_out", shape) };
}
