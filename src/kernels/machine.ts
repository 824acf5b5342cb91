import { instantiateSync } from "@assemblyscript/loader";
import { InputError } from "../core/errors.js";
import type { RunOptions } from "../core/options.js";
import { ABI_VERSION, type Kernels } from "./abi/index.js";
import { compileKernels } from "./compile.js";
import { type Layout, PAGE_BYTES } from "./layout.js";

/** One thread's instance of the kernels, and the memory that they work on. */
export class Machine {
  private constructor(
    readonly module: WebAssembly.Module,
    readonly memory: WebAssembly.Memory,
    readonly kernels: Kernels,
  ) {}

  /** Makes the memory that `layout` planned. `shared` asks for memory that workers can attach to. */
  static async start(layout: Layout, { kernels }: RunOptions = {}, shared = false): Promise<Machine> {
    // A user's own build is made for one kind of memory, which only an attempt to link it reveals.
    const kinds = kernels instanceof Uint8Array ? [shared, !shared] : [shared];
    const module = await compileKernels(kernels, shared);
    for (const kind of kinds) {
      try {
        const machine = await Machine.attach(module, layout.createMemory(kind));
        // One with a memory of its own links too, and would compute on data that nobody reads.
        if (WebAssembly.Module.imports(module).some((wanted) => wanted.kind === "memory")) return machine;
      } catch (error) {
        if (error instanceof WebAssembly.RuntimeError) {
          throw new InputError(`The kernels fail as they start (${error.message}).`);
        }
        if (!(error instanceof WebAssembly.LinkError || error instanceof TypeError)) throw error;
      }
    }
    throw new InputError("The kernels must import env.memory and nothing else, from 1 page up to 65536.");
  }

  static async attach(module: WebAssembly.Module, memory: WebAssembly.Memory): Promise<Machine> {
    // The instance's own exports: the loader's wrappers would cost an extra call each.
    // Its asynchronous form looks at `Response`, which makes Node load all of `fetch`.
    const { instance } = instantiateSync(module, { env: { memory } });
    const kernels = instance.exports as unknown as Kernels;
    const version = kernels.abiVersion?.();
    if (version !== ABI_VERSION) {
      throw new InputError(
        `The kernels have ${version ? `ABI version ${version}` : "no ABI version"}, and this kbvec needs ${ABI_VERSION}.`,
      );
    }
    if (!kernels.heapBase || kernels.heapBase() >>> 0 > PAGE_BYTES) {
      throw new InputError("The kernels must export heapBase, and their static data must fit in 64 KiB.");
    }
    return new Machine(module, memory, kernels);
  }

  get shared(): boolean {
    return !(this.memory.buffer instanceof ArrayBuffer);
  }

  floats(offset: number, length: number): Float32Array {
    return new Float32Array(this.memory.buffer, offset, length);
  }

  words(offset: number, length: number): Uint32Array {
    return new Uint32Array(this.memory.buffer, offset, length);
  }

  bytes(offset: number, length: number): Uint8Array {
    return new Uint8Array(this.memory.buffer, offset, length);
  }
}
