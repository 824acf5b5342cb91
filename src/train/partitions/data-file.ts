// A job's labels and facts, as a file.
import { labelTensors, readLabels } from "../../formats/stored/label-tensors.js";
import type { TensorReader } from "../../formats/stored/reader.js";
import { factTensor } from "../../models/store.js";
import type { TrainingData } from "../data.js";

/** What calibration reads, and the model keeps. */
export type JobData = Omit<TrainingData, "test" | "start">;

export const dataTensors = ({ entities, relations, facts, kept, valid, isLent }: JobData) => ({
  ...labelTensors("entities", entities),
  ...labelTensors("relations", relations),
  facts: factTensor(facts),
  valid: factTensor(valid),
  ...(isLent && { kept: factTensor(kept) }),
});

export async function readData(file: TensorReader): Promise<JobData> {
  const isLent = file.has("kept");
  const facts = await file.read("facts", Uint32Array);
  return {
    entities: await readLabels(file, "entities"),
    relations: await readLabels(file, "relations"),
    facts,
    kept: isLent ? await file.read("kept", Uint32Array) : facts,
    valid: await file.read("valid", Uint32Array),
    isLent,
  };
}
