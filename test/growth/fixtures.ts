import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

export async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

/** A path in a folder that is removed when the test ends. */
export function temporary(name) {
  const root = mkdtempSync(join(tmpdir(), "kbvec-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  return join(root, name);
}
