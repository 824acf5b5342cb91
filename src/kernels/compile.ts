import { InputError, KbvecError, OptionError } from "../core/errors.js";
import type { RunOptions } from "../core/options.js";

const BUILDS = {
  simd: () => import("./builds/simd.js"),
  scalar: () => import("./builds/scalar.js"),
  "simd-shared": () => import("./builds/simd-shared.js"),
  "scalar-shared": () => import("./builds/scalar-shared.js"),
};

/** A module with one function, which takes a `v128`. */
const SIMD_PROBE = Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 1, 123, 0);

const compiled = new Map<string, WebAssembly.Module>();

async function compileBytes(bytes: Uint8Array): Promise<WebAssembly.Module> {
  const source = bytes as Uint8Array<ArrayBuffer>;
  return WebAssembly.compile(source).catch((cause) => {
    if (!WebAssembly.validate(source))
      throw new InputError("The kernels are not WebAssembly that this engine can run.");
    throw new KbvecError("WebAssembly is blocked here. Add 'wasm-unsafe-eval' to the page's script-src.", { cause });
  });
}

export function checkKernelChoice(choice: RunOptions["kernels"]): void {
  if (choice === undefined || choice === "simd" || choice === "scalar" || choice instanceof Uint8Array) return;
  throw new OptionError(`kernels must be simd, scalar, or a .wasm file's bytes in a Uint8Array, not ${choice}.`);
}

/** Compiles the chosen build. Built-in ones are compiled once. */
export async function compileKernels(choice: RunOptions["kernels"], shared: boolean): Promise<WebAssembly.Module> {
  if (typeof WebAssembly === "undefined") throw new KbvecError("WebAssembly is turned off here, and kbvec needs it.");
  checkKernelChoice(choice);
  if (choice instanceof Uint8Array) return compileBytes(choice);
  const build = choice ?? (WebAssembly.validate(SIMD_PROBE) ? "simd" : "scalar");
  const name = shared ? (`${build}-shared` as const) : build;
  let module = compiled.get(name);
  if (!module) {
    const { default: base64 } = await BUILDS[name]();
    module = await compileBytes(Uint8Array.fromBase64(base64));
    compiled.set(name, module);
  }
  return module;
}
