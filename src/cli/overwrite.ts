import { OptionError } from "../core/errors.js";
import { sniffTensorFile } from "../formats/stored/sniff.js";
import { checkWritable } from "../node/files.js";
import { areSameFile, isFile } from "../node/paths.js";
import { platform } from "../node/platform.js";

/** Whether a path holds a model or vectors, or is named as if it did. */
export async function isStoredFile(path: string): Promise<boolean> {
  if (path.endsWith(".safetensors")) return true;
  return (await isFile(path)) && (await sniffTensorFile(await platform.open(path))).isStored;
}

/** Fails before any work if the output cannot be written, or would replace one of the inputs or a file in one. */
export async function checkOutput(output: string, inputs: readonly (string | undefined)[]): Promise<void> {
  for (const input of inputs.filter((path) => path !== undefined)) {
    const entries = await platform.list(input).catch(() => undefined);
    for (const path of entries ?? [input]) {
      // A folder may well hold the output of an earlier run.
      if (!(await areSameFile(path, output)) || (entries && (await isStoredFile(path)))) continue;
      throw new OptionError(`The output would replace the input ${path}. Choose another path.`);
    }
  }
  await checkWritable(output);
}
