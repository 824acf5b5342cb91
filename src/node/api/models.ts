import type { MemoryOptions } from "../../core/budget.js";
import type { Source } from "../../core/io.js";
import type { RunOptions } from "../../core/options.js";
import type { EvaluateOptions, Evaluation } from "../../evaluate/link-prediction.js";
import type { GraphSource } from "../../formats/graphs/read-graph.js";
import type { Model } from "../../models/model.js";
import { withGraphs } from "../given-graphs.js";
import { platform } from "../platform.js";

export type { Figures } from "../../evaluate/link-prediction.js";
export type { ModelName } from "../../models/architectures.js";
export type { TrainingSummary } from "../../models/model.js";
export type { Calibration } from "../../models/calibration.js";
export type { PredictAllOptions, Prediction, PredictOptions } from "../../models/predict.js";
export type { Question } from "../../models/question.js";
export type { LabelledTriple, ScoredTriple, ScoreOptions } from "../../models/score.js";
export type { ScorerName } from "../../models/scorer.js";
export type { Reason } from "../../models/support.js";
export type { RecipeName, Settings } from "../../models/settings.js";
export type { EvaluateOptions, Evaluation, Model };

/** Opens a model from a path, a URL, a `File` or bytes. A cut, damaged or newer file is refused with its cause. */
export async function loadModel(source: Source, options: RunOptions & MemoryOptions = {}): Promise<Model> {
  return (await import("../../models/load.js")).loadModel(platform, source, options);
}

/** Ranks the head and the tail of each of the graph's facts, or of its `test` split. Ranks are filtered unless `raw`. */
export async function evaluate(model: Model, graph: GraphSource, options: EvaluateOptions = {}): Promise<Evaluation> {
  return (await import("../../evaluate/link-prediction.js")).evaluate(model, ...(await withGraphs(graph, options)));
}
