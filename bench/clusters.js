// Generated vectors for the benchmarks. They lie in clusters, as learnt ones do.
import { createVectors } from "../dist/index.js";

const CLUSTERS = 1000;

/** Each row is its cluster's centre plus noise of the same size. Noise is a window on one long random run. */
export function generate(labels, dim, options) {
  let state = 1;
  const uniform = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const run = Float32Array.from({ length: 2 ** 23 }, () => (uniform() + uniform() + uniform() - 1.5) / 10);
  const rows = new Float32Array(labels.length * dim);
  const entries = labels.map((label, id) => {
    const [centre, noise] = [Math.floor(uniform() * CLUSTERS) * dim, Math.floor(uniform() * (run.length - dim))];
    for (let at = 0; at < dim; at++) rows[id * dim + at] = run[centre + at] + run[noise + at];
    return [label, rows.subarray(id * dim, (id + 1) * dim)];
  });
  return createVectors(entries, options);
}

export const numbered = (count) => Array.from({ length: count }, (_, id) => `label_${id}`);

export async function milliseconds(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
