import { expect, test } from "vitest";
import shared from "../../src/kernels/builds/scalar-shared.js";
import { checkKernels, timeKernels } from "../../src/node/api/kernels.js";
import { builtIn, standalone, withExports, withSwap } from "./altered-kernels.js";

const [UNREACHABLE, I32_CONST] = [0x00, 0x41];
const exported = WebAssembly.Module.exports(new WebAssembly.Module(builtIn())).map(({ name }) => name);
const kernels = exported.filter((name) => !["abiVersion", "heapBase"].includes(name));
const namesOf = (checks) => new Set(checks.map(({ kernel }) => kernel.split(",")[0]));
const faulty = ({ kernels }) => namesOf(kernels.filter(({ verdict }) => verdict === "wrong"));

test("the scalar build for shared memory conforms, as a user's file", async () => {
  const { verdict, summary } = await checkKernels(Buffer.from(shared, "base64"));
  expect(summary).toMatch(/same bytes/);
  expect(verdict).toBe("same");
});

test("every exported kernel has a workload, which notices if it does nothing", async () => {
  const idle = withExports((functions) => kernels.forEach((name) => functions.set(name, functions.get("abiVersion"))));
  expect(faulty(await checkKernels(idle))).toEqual(new Set(kernels));
});

test("only the kernel at fault is named, with its first wrong value", async () => {
  const report = await checkKernels(withSwap("exp", "log"));
  expect(faulty(report)).toEqual(new Set(["exp"]));
  expect(report.summary).toMatch(/wrong results in 1 of \d+ checks\. First is exp: .* it returns [\d.]+, not [\d.]+/);
});

test("a missing kernel and one that traps are faults, not crashes", async () => {
  const missing = await checkKernels(withExports((functions) => functions.delete("multiply")));
  expect(missing.summary).toMatch(/multiply: .*not exported/);
  const trapping = await checkKernels(withSwap("halfSquares", "gatherRows"));
  expect(trapping.summary).toMatch(/halfSquares: /);
  expect([missing.verdict, trapping.verdict]).toEqual(["wrong", "wrong"]);
});

test.each([
  ["another ABI", withSwap("abiVersion", "heapBase"), /ABI version \d+, and this kbvec needs/],
  ["no ABI", withExports((functions) => functions.clear()), /no ABI version/],
  ["no heapBase", withExports((functions) => functions.delete("heapBase")), /heapBase/],
  ["no imported memory", standalone(I32_CONST, 1), /must import env\.memory/],
  ["a trap at its start", standalone(UNREACHABLE), /fail as they start/],
  ["no WebAssembly", Buffer.from("text"), /not WebAssembly/],
])("a file with %s is refused", async (_, bytes, message) => {
  await expect(checkKernels(bytes)).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringMatching(message),
  });
});

test.each([["mine.wasm"], [builtIn().buffer]])(
  "kernels that are no Uint8Array are not passed over: %#",
  async (given) => {
    await expect(timeKernels({ kernels: given })).rejects.toThrow(/bytes in a Uint8Array/);
  },
);

test("a user's build is timed beside the other two, on every kernel", async () => {
  const timings = await timeKernels({ kernels: builtIn(), dim: 8, seconds: 1e-4 });
  expect(namesOf(timings)).toEqual(new Set(kernels));
  for (const { rates } of timings) {
    expect(Object.keys(rates)).toEqual(["simd", "scalar", "custom"]);
    expect(Math.min(...Object.values(rates))).toBeGreaterThan(0);
  }
});
