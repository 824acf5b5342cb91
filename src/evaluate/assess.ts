import type { Source } from "../core/io.js";
import { checkChoice, checkInteger, checkSeed } from "../core/options.js";
import type { Platform } from "../core/platform.js";
import type { Vectors } from "../vectors/vectors.js";
import type { Assessment, AssessOptions, Task } from "./assessment.js";

const TASKS = {
  analogy: async () => (await import("./analogy.js")).assessAnalogy,
  similarity: async () => (await import("./similarity.js")).assessSimilarity,
  linking: async () => (await import("./linking.js")).assessLinking,
  outliers: async () => (await import("./outliers.js")).assessOutliers,
  triads: async () => (await import("./triads.js")).assessTriads,
  classes: async () => (await import("./class-recognition.js")).assessClasses,
} satisfies Record<string, () => Promise<Task>>;

export type TaskName = keyof typeof TASKS;
export const TASK_NAMES = Object.keys(TASKS) as TaskName[];

/** Refuses bad options, which is worth doing before large vectors are loaded. */
export function checkAssessment(task: TaskName, options: AssessOptions): void {
  checkChoice("task", task ?? "", TASK_NAMES);
  checkChoice("kind", options.kind, ["word", "entity"]);
  checkInteger("commonest", options.commonest, 1);
  checkInteger("questions", options.questions, 1, 10_000_000);
  checkInteger("neighbors", options.neighbors, 1, 1000);
  checkSeed(options.seed);
}

/** Scores vectors on a set, given as a file or a folder. */
export async function assess(
  platform: Platform,
  vectors: Vectors,
  task: TaskName,
  source: Source,
  options: AssessOptions = {},
): Promise<Assessment> {
  checkAssessment(task, options);
  return (await TASKS[task]())(platform, vectors, source, options);
}
