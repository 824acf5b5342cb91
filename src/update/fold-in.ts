// New text in the terms of old vectors: each label's memory sums its contexts' old vectors, and not index vectors.
import { translate } from "../graph/align.js";
import { tableOf } from "../indexing/finish.js";
import { indexKey } from "../indexing/index-keys.js";
import type { Job } from "../indexing/job.js";
import type { SourceName } from "../indexing/settings.js";
import type { Counts } from "../indexing/sources.js";
import { type Matrix, RowReader } from "../indexing/sparse.js";
import type { Vocabulary } from "../indexing/vocabulary.js";
import { padded } from "../kernels/abi/blocks.js";
import { Layout } from "../kernels/layout.js";
import { Machine } from "../kernels/machine.js";
import { rowOf, type Table } from "../vectors/table.js";

/** A context with more than this share of all counts is damped. */
const COMMON_SHARE = 1e-4;
/** The length of the random vector that stands for a context with no old one. */
const STRANGER_LENGTH = 0.1;
const ROWS_A_STEP = 4096;

/** Memories of length 1 for the vocabulary's labels, with a count of those that had no context. */
export async function foldIn(job: Job, old: Table, vocabulary: Vocabulary, counts: Counts) {
  const { labels } = vocabulary;
  const { dim } = old;
  const rowBytes = 4 * padded(dim);
  const layout = new Layout("Updating", "Give fewer documents at a time.");
  const [contexts, memories] = [0, 1].map(() => layout.bytes(labels.size * rowBytes));
  const key = layout.words(2);
  const machine = await Machine.start(layout, job.options);
  const { kernels } = machine;

  const common = COMMON_SHARE * Array.from(old.counts!).reduce((sum, count) => sum + count);
  translate(labels, old.labels).forEach((known, id) => {
    const context = contexts + id * rowBytes;
    machine.words(key, 2).set(indexKey(labels.at(id), job.settings.seed));
    if (known < 0) kernels.indexVector(key, dim, 0, context);
    else machine.floats(context, dim).set(rowOf(old, known));
    const length = known < 0 ? STRANGER_LENGTH : Math.sqrt(Math.sqrt(Math.min(1, common / old.counts![known])));
    kernels.scaleValues(context, rowBytes, length);
  });
  for (const [source, matrix] of Object.entries(counts) as [SourceName, Matrix][]) {
    const weight = job.settings.weights[source];
    for (let rows = new RowReader(job, matrix), done = 0; rows.next(); done++) {
      const { row, words, floats, start, end } = rows;
      if (done % ROWS_A_STEP === 0) await job.step(`adding ${source}`, rows.piecesRead / matrix.length);
      for (let at = start; at < end; at += 2) {
        kernels.addScaled(
          contexts + words[at] * rowBytes,
          weight * Math.sqrt(floats[at + 1]),
          memories + row * rowBytes,
          rowBytes,
        );
      }
    }
  }
  kernels.normalizeRows(memories, labels.size, rowBytes);
  return tableOf(vocabulary, dim, (id) => machine.floats(memories + id * rowBytes, dim));
}
