import { OptionError } from "../core/errors.js";
import { checkWritable } from "../node/files.js";
import { areSameFile } from "../node/paths.js";
import { platform } from "../node/platform.js";

/** Fails before any work if the output cannot be written, or would replace one of the inputs or a file in one. */
export async function checkOutput(output: string, inputs: readonly (string | undefined)[]): Promise<void> {
  for (const input of inputs.filter((path) => path !== undefined)) {
    const entries = await platform.list(input).catch(() => undefined);
    // A folder may well hold the output of an earlier run.
    for (const path of entries?.filter((entry) => !entry.endsWith(".safetensors")) ?? [input]) {
      if (await areSameFile(path, output))
        throw new OptionError(`The output would replace the input ${path}. Choose another path.`);
    }
  }
  await checkWritable(output);
}
