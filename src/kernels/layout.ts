import { LimitError } from "../core/errors.js";

export const PAGE_BYTES = 65536;
/** The first page holds a build's static data. The words by which threads meet come next. */
export const CONTROL = PAGE_BYTES;
const CONTROL_BYTES = 256;
/** The last page stays empty, so that no kernel's end pointer wraps to zero. */
const MOST_BYTES = 2 ** 32 - PAGE_BYTES;
/** Regions start on cache lines of their own, so that threads never share one. */
const ALIGNMENT = 64;

const sizeOf = (bytes: number): string =>
  bytes < 2 ** 30 ? `${Math.ceil(bytes / 2 ** 20)} MiB` : `${(bytes / 2 ** 30).toFixed(1)} GiB`;

/** Plans a job's memory before it exists, so that the memory never grows and views of it stay valid. */
export class Layout {
  #end = CONTROL + CONTROL_BYTES;

  /** `job` and `advice` word the error where it does not fit: "Training", "Use a smaller --dim." */
  constructor(
    readonly job: string,
    readonly advice: string,
  ) {}

  /** Reserves a region of zeros, and returns its offset. */
  bytes(count: number): number {
    const start = this.#end;
    this.#end += Math.ceil(count / ALIGNMENT) * ALIGNMENT;
    return start;
  }

  /** Reserves floats or 32-bit integers. */
  words(count: number): number {
    return this.bytes(4 * count);
  }

  createMemory(shared: boolean): WebAssembly.Memory {
    const needs = `${this.job} needs ${sizeOf(this.#end)} of memory`;
    if (this.#end > MOST_BYTES) throw new LimitError(`${needs}, and WebAssembly has 4 GiB. ${this.advice}`);
    const pages = Math.ceil(this.#end / PAGE_BYTES);
    try {
      return new WebAssembly.Memory({ initial: pages, maximum: pages, shared });
    } catch (cause) {
      throw new LimitError(`${needs}, which this machine refused. ${this.advice}`, { cause });
    }
  }
}
