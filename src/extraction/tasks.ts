import type { AnyTask } from "../kernels/thread.js";
import type { Document } from "../text/document.js";

/** The grammar is loaded only by a thread that is given text. */
export const parse = async (batch: Document[]) => (await import("../text/facts.js")).findFacts(batch);

export const PARSE_TASK = "extraction.parse";

/** What workers can be asked to run for this layer. */
export const tasks: AnyTask[] = [{ name: PARSE_TASK, run: (_, batch) => parse(batch) }];
