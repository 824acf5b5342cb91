import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { buffer, text } from "node:stream/consumers";

/** Starts the built command line in a folder. `ended` gives its status and output. */
export function start(cwd, words, input = "") {
  const child = spawn(process.execPath, [resolve("dist/cli.js"), ...words.split(" ")], { cwd });
  child.stdin.on("error", () => {}).end(input);
  const ended = Promise.all([once(child, "close"), buffer(child.stdout), text(child.stderr)]).then(
    ([[status, signal], bytes, stderr]) => ({ status: status ?? signal, bytes, stdout: bytes.toString(), stderr }),
  );
  return { child, ended };
}
