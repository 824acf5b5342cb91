import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { run } from "./run-command.js";

test("split says what it skipped, and audit agrees with it about the folder", async () => {
  const root = mkdtempSync(join(tmpdir(), "kbvec-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const [file, folder] = [join(root, "facts.txt"), join(root, "splits")];
  const rows = [..."abcde"].flatMap((head) => [..."abcde"].map((tail) => `${head}|r|${tail}`));
  writeFileSync(file, [...rows, "a|other|b", "short"].join("\n"));

  const flags = [
    "--delimiter",
    "|",
    "--skip-bad-lines",
    "--drop-relations",
    "other",
    "--valid-size",
    "0",
    "--test-size",
    "0.2",
  ];
  const [output, notices] = await run("split", file, "-o", folder, "--json", ...flags);
  const { files, ...audit } = JSON.parse(output);
  expect(files).toEqual([join(folder, "train.tsv"), join(folder, "test.tsv")]);
  expect(audit).toMatchObject({ triples: 25, train: 20, test: { facts: 5, unseenFacts: 0 } });
  expect(notices).toMatch(/dropped 1 fact\.\n.*skipped 1 bad line\.\n.*facts\.txt:27: /);

  expect(JSON.parse((await run("audit", files[0], "--test", files[1], "--json"))[0])).toEqual(audit);
  expect((await run("audit", folder))[0]).toContain("25 facts (20 in training), 5 entities");
});
