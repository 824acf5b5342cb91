// A changed file is read, or refused in words meant for users. KBVEC_FUZZ=50 runs fifty times the cases.
import { expect, test } from "vitest";
import { fuzz } from "./fuzz.js";

const scale = Number(process.env.KBVEC_FUZZ ?? 1);

async function run(target, cases) {
  const { accepted, refused, faults } = await fuzz(target, cases * scale);
  expect(faults).toEqual([]);
  expect(accepted + refused).toBe(cases * scale);
  return { accepted: accepted / (cases * scale), refused: refused / (cases * scale) };
}

test.for(["models", "vectors", "compression"])("changed %s fail their checksums", { timeout: 0 }, async (target) => {
  expect((await run(target, 100)).refused).toBeGreaterThan(0.9);
});

test.for([
  ["forged models", 100],
  ["forged vectors", 60],
  ["forged checkpoints", 50],
  ["graphs", 200],
  ["corpora", 100],
  ["word vectors", 100],
  ["lists", 100],
  ["sets", 100],
])("%s are read or refused", { timeout: 0 }, async ([target, cases]) => {
  // Cases of both kinds show that the changes get past the first check, and that they are changes.
  const { accepted, refused } = await run(target, cases);
  expect(Math.min(accepted, refused)).toBeGreaterThan(0);
});

test("changed sentences are parsed", { timeout: 0 }, async () => {
  expect((await run("sentences", 10)).accepted).toBeGreaterThan(0);
});
