import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import { expect, onTestFinished, test, vi } from "vitest";
import { register as registerAudit } from "../../src/cli/commands/audit.js";
import { register as registerSplit } from "../../src/cli/commands/split.js";

async function run(...args) {
  const program = new Command().exitOverride();
  registerAudit(program);
  registerSplit(program);
  const streams = [process.stdout, process.stderr].map((stream) => vi.spyOn(stream, "write").mockReturnValue(true));
  try {
    await program.parseAsync(args, { from: "user" });
    return streams.map(({ mock }) => mock.calls.join(""));
  } finally {
    vi.restoreAllMocks();
  }
}

test("split says what it skipped, and audit agrees with it about the folder", async () => {
  const root = mkdtempSync(join(tmpdir(), "kbvec-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const [file, folder] = [join(root, "facts.txt"), join(root, "splits")];
  const rows = [..."abcde"].flatMap((head) => [..."abcde"].map((tail) => `${head}|r|${tail}`));
  writeFileSync(file, [...rows, "a|other|b", "short"].join("\n"));

  const flags = ["--delimiter", "|", "--skip-bad-lines", "--drop-relations", "other", "--valid", "0", "--test", "0.2"];
  const [output, notices] = await run("split", file, "-o", folder, "--json", ...flags);
  const { files, ...audit } = JSON.parse(output);
  expect(files).toEqual([join(folder, "train.tsv"), join(folder, "test.tsv")]);
  expect(audit).toMatchObject({ triples: 25, train: 20, test: { facts: 5, unseenFacts: 0 } });
  expect(notices).toMatch(/dropped 1 fact\.\n.*skipped 1 bad line\.\n.*facts\.txt:27: /);

  expect(JSON.parse((await run("audit", files[0], "--test", files[1], "--json"))[0])).toEqual(audit);
  expect((await run("audit", folder))[0]).toContain("25 facts (20 in training), 5 entities");
});
