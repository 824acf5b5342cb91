import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { triplesOf } from "../answers/fixtures.js";

/** A path in a folder that is removed when the test ends. */
export function temporary(name) {
  const root = mkdtempSync(join(tmpdir(), "kbvec-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  return join(root, name);
}

export function file(name, text) {
  const path = temporary(name);
  writeFileSync(path, text);
  return path;
}

export function labelledFacts({ entities, relations, facts }) {
  return triplesOf(facts).map(
    ([head, relation, tail]) => `${entities.at(head)} ${relations.at(relation)} ${entities.at(tail)}`,
  );
}

export async function bytesOf(saveable) {
  const chunks = [];
  await saveable.save(new WritableStream({ write: (chunk) => void chunks.push(chunk.slice()) }));
  return Buffer.concat(chunks);
}
