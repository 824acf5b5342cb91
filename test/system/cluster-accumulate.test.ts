import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { topicalCorpus } from "../indexing/fixtures.js";
import { digest, scratchFolder } from "../train/fixtures.js";
import { kbvec } from "./processes.js";
import { CLI, freeAddress, launch, startServer, startWorker } from "./temporal.js";

test("an accumulation outlives its command, and a cluster gives the bytes of a run in memory", async () => {
  const folder = scratchFolder();
  const [corpus, output, local] = ["corpus.jsonl", "vectors", "local"].map((name) => join(folder, name));
  const pages = topicalCorpus({ documents: 80, words: 1500 });
  writeFileSync(corpus, pages.map((page) => JSON.stringify(page)).join("\n"));
  const words = ["accumulate", corpus, ..."--dim 10 --passes 2 --min-count 1 --memory 16".split(" ")];
  kbvec(...words, "-o", local);

  const address = await freeAddress();
  await startServer(address);
  const submit = () => launch([process.execPath, CLI, ...words, "-o", output, "--partitions", 3, "--cluster", address]);
  const first = submit();
  await first.says(/Waiting for a worker/);
  await first.kill();
  const second = submit();
  await second.says(/already running/);
  await startWorker(address).says(/round 4, part 3 of 3/);

  const { status, stderr } = await second.ended;
  expect(status, stderr).toBe(0);
  expect(digest(readFileSync(output))).toBe(digest(readFileSync(local)));
  expect(readdirSync(folder).sort()).toEqual(["corpus.jsonl", "local", "vectors"]);
});
