import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { Labels } from "../../src/core/labels.js";
import { Random } from "../../src/core/random.js";
import { platform } from "../../src/node/platform.js";
import { kindsBySpelling } from "../../src/vectors/titles.js";
import { Vectors } from "../../src/vectors/vectors.js";

/** Vectors from `{ label: [numbers] }` or a list of such pairs. Kinds follow the labels' spelling. */
export function vectorsOf(table, content = {}) {
  const entries = Array.isArray(table) ? table : Object.entries(table);
  return new Vectors(platform, {
    labels: Labels.from(entries.map(([label]) => label)),
    dim: entries[0][1].length,
    rows: Float32Array.from(entries.flatMap(([, row]) => row)),
    kinds: kindsBySpelling(entries.map(([label]) => label)),
    metric: "cosine",
    ...content,
  });
}

/** Rows `w0`, `w1`… of uneven lengths, in tight clusters so that close calls are common. */
export function randomVectors(size, dim, metric, options = {}) {
  const random = new Random(size, dim);
  const rows = new Float32Array(size * dim);
  for (let at = 0; at < rows.length; at++) {
    const noise = random.fraction() - 0.5;
    rows[at] = at < 50 * dim ? noise * (1 + (Math.floor(at / dim) % 5)) : rows[at % (50 * dim)] + noise / 100;
  }
  const labels = Labels.from(Array.from({ length: size }, (_, id) => `w${id}`));
  const kinds = Uint8Array.from({ length: size }, (_, id) => (id % 7 === 0 ? 1 : 0));
  return new Vectors(platform, { labels, dim, rows, metric, kinds }, options);
}

/** Returns a function that names files in a folder which lasts for one test. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "kbvec-vectors-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return (...names) => join(folder, ...names);
}
