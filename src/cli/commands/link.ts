import { once } from "node:events";
import type { Command } from "commander";
import { OptionError } from "../../core/errors.js";
import type { EntityLink } from "../../node/api/linking.js";
import { isFile } from "../../node/paths.js";
import { number } from "../flags.js";
import { formatRows, notice, printTable } from "../output.js";
import { addVectorOptions, loadOptions, type VectorFlags } from "../vector-flags.js";

type Flags = VectorFlags & { mentions?: string; threshold?: number };

const COLUMNS = ["start", "end", "text", "label", "score"] as const;

async function write(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, "drain");
}

/** Prints each passage's links as they come, so that a long text's need not fit the memory. */
async function printLinks(
  batches: Iterable<EntityLink[]> | AsyncIterable<EntityLink[]>,
  json?: boolean,
): Promise<void> {
  let printed = 0;
  for await (const links of batches) {
    if (links.length === 0) continue;
    const rows = links.map((link) => COLUMNS.map((column) => link[column]));
    if (json)
      await write(links.map((link, at) => `${printed + at > 0 ? "," : "["}\n  ${JSON.stringify(link)}`).join(""));
    else await write(`${formatRows(printed > 0 ? rows : [COLUMNS, ...rows])}\n`);
    printed += links.length;
  }
  if (json) await write(printed > 0 ? "\n]\n" : "[]\n");
  else if (printed === 0) printTable(COLUMNS, []);
}

async function run(file: string, text: string, flags: Flags): Promise<void> {
  if (text === "-" && flags.mentions === "-") {
    throw new OptionError("The text and --mentions cannot both be standard input. Put the mentions in a file.");
  }
  const { link, linkFile, readMentions } = await import("../../node/api/linking.js");
  if (await isFile(text)) notice(`"${text}" is taken as the text itself. To link that file, give - < ${text}`);
  const mentions = flags.mentions === undefined ? undefined : await readMentions(flags.mentions);
  const options = { ...(await loadOptions(flags)), mentions, threshold: flags.threshold };
  await printLinks(text === "-" ? linkFile(file, text, options) : [await link(file, text, options)], flags.json);
}

export function register(program: Command): void {
  const command = program
    .command("link")
    .description("find mentions in a text, and say which entity each means")
    .argument("<vectors>", "what kbvec accumulate made of a corpus with links")
    .argument("<text>", "the text itself, or - for standard input")
    .option("--mentions <file>", 'link just these: a JSON array of "start" and "end", in UTF-16 units')
    .option("--threshold <score>", "the least score of a link (default: 0.2, or 0.01 with --mentions)", number);
  addVectorOptions(command, `kbvec link wiki.safetensors "Paris played Helen's lover in Troy"`).action(run);
}
