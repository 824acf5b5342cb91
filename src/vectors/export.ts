import { OptionError } from "../core/errors.js";
import type { Chunks, Files, Target } from "../core/io.js";
import { checkChoice, type Progress } from "../core/options.js";
import { outputTo } from "../formats/bytes/chunks.js";
import { type LabelledRows, respell } from "../formats/exchange/labelled-rows.js";
import { npyChunks, npyLabelChunks } from "../formats/exchange/npy.js";
import { projectorChunks, projectorLabelChunks } from "../formats/exchange/projector.js";
import { word2vecChunks, word2vecLabel } from "../formats/exchange/word2vec-writer.js";
import { guardText } from "../formats/tables/spreadsheet.js";
import type { Model } from "../models/model.js";
import { commonestFirst, kindOf, rowOf, type Table } from "./table.js";

interface Format {
  chunks(rows: LabelledRows): Chunks | Promise<Chunks>;
  /** How a label is written, where the format cannot hold every text. */
  spell?(label: string): string;
  /** The second file of a pair. */
  labels?: { ending: string; chunks(rows: LabelledRows): Chunks };
}

const FORMATS = {
  word2vec: { chunks: (rows) => word2vecChunks(rows, "text"), spell: word2vecLabel },
  "word2vec-binary": { chunks: (rows) => word2vecChunks(rows, "binary"), spell: word2vecLabel },
  npy: { chunks: npyChunks, labels: { ending: ".labels.json", chunks: npyLabelChunks } },
  parquet: { chunks: async (rows) => (await import("../formats/exchange/parquet-writer.js")).parquetChunks(rows) },
  projector: {
    chunks: projectorChunks,
    spell: guardText,
    labels: { ending: ".labels.tsv", chunks: projectorLabelChunks },
  },
} satisfies Record<string, Format>;

export type ExportFormat = keyof typeof FORMATS | "lean";
const EXPORT_FORMATS = [...Object.keys(FORMATS), "lean"] as ExportFormat[];

export interface ExportOptions {
  format: ExportFormat;
  /** Where `npy` and `projector` put the labels. The default is beside the vectors: `out.labels.json` for `out.npy`. */
  labels?: Target;
  onProgress?(progress: Progress): void;
  signal?: AbortSignal;
}

export interface ExportReport {
  /** The paths that were written. */
  files: string[];
  vectors: number;
  dim: number;
  /** How many labels the format could not hold as they are. */
  respeltCount: number;
  /** The first million of those. */
  respelt: { label: string; as: string }[];
}

const MOST_RESPELT = 1_000_000;

function labelledRows(table: Table, { onProgress, signal }: ExportOptions): LabelledRows {
  const { labels, counts, kinds, dim } = table;
  const ids = commonestFirst(table);
  const column =
    <Value>(valueOf: (id: number) => Value) =>
    (index: number) =>
      valueOf(ids[index]);
  return {
    count: ids.length,
    dim,
    label: column((id) => labels.at(id)),
    row(index) {
      if (index % 4096 === 0) {
        signal?.throwIfAborted();
        onProgress?.({ stage: "exporting", fraction: index / ids.length });
      }
      return rowOf(table, ids[index]);
    },
    columns: {
      ...(labels.named && { name: column((id) => labels.nameOf(id) ?? labels.at(id)) }),
      ...(kinds && { kind: column((id) => kindOf(table, id)) }),
      ...(counts && { count: column((id) => counts[id]) }),
    },
  };
}

const formatOf = ({ format }: ExportOptions): Format | undefined => (format === "lean" ? undefined : FORMATS[format]);

/** Refuses bad options, and returns where the vectors go and, for a pair of files, the labels. */
export function checkExport(target: Target, options: ExportOptions): Target[] {
  checkChoice("format", options?.format ?? "", EXPORT_FORMATS);
  const { format, labels } = options;
  const ending = formatOf(options)?.labels?.ending;
  if (!ending) {
    if (labels) throw new OptionError(`The ${format} format keeps its labels with the vectors, in one file.`);
    return [target];
  }
  if (labels) return [target, labels];
  if (typeof target === "string" && target !== "-") return [target, target.replace(/\.(npy|tsv)$/i, "") + ending];
  throw new OptionError(`The ${format} format is two files. Give a path, or say where the labels go.`);
}

/** Writes vectors, or a graph model's entities, for another tool to read. The commonest labels come first. */
export async function exportVectors(
  files: Files,
  from: Table | Model,
  target: Target,
  options: ExportOptions,
): Promise<ExportReport> {
  const targets = checkExport(target, options);
  const table = "vectors" in from ? from.vectors : from;
  const report = {
    files: targets.filter((each) => typeof each === "string"),
    vectors: table.labels.size,
    dim: table.dim,
  };
  const format = formatOf(options);
  if (!format) {
    if (!("vectors" in from)) throw new OptionError("Only a graph model can be exported lean. Choose another format.");
    await from.save(target, { lean: true });
    return { ...report, respeltCount: 0, respelt: [] };
  }

  const exact = labelledRows(table, options);
  const spelt = format.spell && respell(exact, format.spell, (text) => table.labels.find(text) >= 0);
  const rows = { ...exact, label: spelt?.label ?? exact.label };
  const chunks = await format.chunks(rows);
  const labels = format.labels ? [outputTo(targets[1], format.labels.chunks(rows))] : [];
  await files.writeAll([outputTo(target, chunks), ...labels]);
  const changed = spelt?.changed.subarray(0, MOST_RESPELT) ?? [];
  const respelt = Array.from(changed, (index) => ({ label: exact.label(index), as: rows.label(index) }));
  return { ...report, respeltCount: spelt?.changed.length ?? 0, respelt };
}
