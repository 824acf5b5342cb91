import { type Command, Option } from "commander";
import { addExample, number } from "../flags.js";
import { notice, print, printJson } from "../output.js";

type Flags = { port?: number; output?: string; withFacts?: boolean; json?: boolean };

async function run(model: string | undefined, flags: Flags) {
  const { siteFiles, writeSite } = await import("../../node/explorer-site.js");
  const files = await siteFiles(model, { lean: flags.output !== undefined && !flags.withFacts });
  if (flags.output !== undefined) {
    await writeSite(files, flags.output);
    notice(`Wrote the page to ${flags.output}. Any static host can serve it.`);
    if (model) notice("Its visitors can download the model. A graph's facts are in it only under --with-facts.");
    return flags.json ? printJson({ folder: flags.output }) : undefined;
  }
  const { url } = await (await import("../../node/explorer-server.js")).serveSite(files, flags.port);
  notice("Open this address in a browser. Ctrl-C ends the server.");
  return flags.json ? printJson({ url }) : print(url);
}

export function register(program: Command): void {
  const command = program
    .command("explore")
    .description("serve a page that trains and questions models, on this machine only")
    .argument("[model]", "a model or vectors for the page to open")
    .option("--port <n>", "the port to listen on (default: any free one)", number)
    .addOption(new Option("-o, --output <folder>", "write the page as static files instead").conflicts("port"))
    .option("--with-facts", "with -o: publish the model's facts too, so that the page can give reasons")
    .option("--json", "print one JSON value")
    .action(run);
  addExample(command, "kbvec explore model.safetensors");
}
