import type { AnyTask } from "../kernels/thread.js";
import { densityTask } from "./density-task.js";
import { scanTask } from "./scan-task.js";

/** What workers can be asked to run for this layer. */
export const tasks: AnyTask[] = [scanTask, densityTask];
