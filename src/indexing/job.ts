import type { Progress, RunOptions } from "../core/options.js";
import type { Platform } from "../core/platform.js";
import { type Budget, budgetOf } from "./budget.js";
import type { Settings } from "./settings.js";
import { type Scratch, Spool } from "./spool.js";

export interface JobOptions extends RunOptions {
  onProgress?(progress: Progress): void;
}

/** What the stages of one accumulation share. */
export class Job {
  readonly budget: Budget;
  readonly spool: Spool;

  constructor(
    readonly platform: Platform,
    readonly settings: Settings,
    readonly options: JobOptions = {},
    scratch?: Scratch,
  ) {
    this.budget = budgetOf(settings);
    this.spool = new Spool(this.budget.spoolBytes, scratch);
  }

  /** Reports progress, and lets an abort arrive. */
  async step(stage: string, fraction?: number): Promise<void> {
    this.options.onProgress?.({ stage, fraction });
    await this.platform.pause();
    this.options.signal?.throwIfAborted();
  }
}
