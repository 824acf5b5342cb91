import type { AnyTask } from "../kernels/thread.js";
import { fastTask } from "./fast.js";
import { paperTask } from "./paper.js";

/** What workers can be asked to run for this layer. */
export const tasks: AnyTask[] = [fastTask, paperTask];
