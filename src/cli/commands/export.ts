import type { Command } from "commander";
import { grouped } from "../../core/numbers.js";
import { type ExportFormat, type ExportReport, exportVectors } from "../../node/api/vectors.js";
import { checkWritable } from "../../node/files.js";
import { notice, printJson } from "../output.js";
import { withProgress } from "../progress.js";
import { addVectorOptions, loadOptions, type VectorFlags, vectorsCommand } from "../vector-flags.js";

interface Flags extends VectorFlags {
  format: ExportFormat;
  output: string;
  labels?: string;
}

function describe({ files, vectors, dim, respeltCount, respelt }: ExportReport): void {
  if (respeltCount > 0) {
    const [{ label, as }] = respelt;
    notice(`Labels respelt to suit the format: ${grouped(respeltCount)}, such as "${label}" as "${as}".`);
  }
  notice(`Wrote ${grouped(vectors)} vectors of ${dim} numbers to ${files.join(" and ")}.`);
}

export function register(program: Command): void {
  const command = vectorsCommand(program, "export", "write vectors in another tool's format")
    .requiredOption(
      "--format <format>",
      "word2vec, word2vec-binary, npy, parquet, projector, or lean (a model less its facts)",
    )
    .requiredOption("-o, --output <file>", "where to write")
    .option("--labels <file>", "where npy and projector put the labels (default: beside the output)");
  addVectorOptions(command, "kbvec export wordnet.safetensors --format npy -o wordnet.npy").action(
    async (file: string, flags: Flags) => {
      const { format, output, labels, json } = flags;
      const { checkExport } = await import("../../vectors/export.js");
      for (const path of checkExport(output, { format, labels })) await checkWritable(path as string);
      const options = { ...(await loadOptions(flags)), format, labels };
      const report = await withProgress((bar) => exportVectors(file, output, { ...options, onProgress: bar.show }));
      describe(report);
      if (json) printJson(report);
    },
  );
}
