// Where a call takes vectors, it also takes a graph model, or a file of either.
import type { Source } from "../core/io.js";
import type { Model } from "../models/model.js";
import type { LoadVectorsOptions } from "../vectors/load.js";
import type { Vectors } from "../vectors/vectors.js";
import { platform } from "./platform.js";

/** Vectors, a graph model, or a file of either. */
export type VectorsSource = Vectors | Model | Source;

const isLoaded = (from: VectorsSource): from is Vectors | Model =>
  typeof from === "object" && from !== null && "save" in from;

export async function openVectorsOrModel(from: VectorsSource, options: LoadVectorsOptions): Promise<Vectors | Model> {
  return isLoaded(from) ? from : (await import("../vectors/load.js")).loadVectorsOrModel(platform, from, options);
}

/** With a graph model's entities in place of the model. */
export async function openVectors(from: VectorsSource, options: LoadVectorsOptions): Promise<Vectors> {
  const loaded = await openVectorsOrModel(from, options);
  return "vectors" in loaded ? loaded.vectors : loaded;
}
