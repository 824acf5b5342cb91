// Every command that writes, on a disk that fills up and in a process that is killed.
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { accumulate, train } from "../../dist/index.js";
import { createProgram } from "../../src/cli/program.js";

const root = mkdtempSync(join(tmpdir(), "kbvec-"));
afterAll(() => rmSync(root, { recursive: true }));
beforeAll(async () => {
  cpSync("examples/spreadsheet/staff.csv", join(root, "facts.csv"));
  cpSync("examples/weekly/this-week.csv", join(root, "more.csv"));
  writeFileSync(join(root, "text.txt"), "The farmer built a barn.\n".repeat(50));
  await train(join(root, "facts.csv"), { dim: 8, epochs: 1, output: join(root, "model") });
  const links = Array.from({ length: 3000 }, (_, at) => `e${at % 300},r,e${(at + 1 + Math.floor(at / 300)) % 300}\n`);
  writeFileSync(join(root, "links.csv"), links.join(""));
  await (await accumulate([], { graph: join(root, "links.csv"), dim: 8 })).save(join(root, "vectors"));
});

/** Kills the process when it has written its nth file, and is about to put it in place. */
const killer = (nth) => `
  import { open } from "node:fs/promises";
  const handle = await open(process.execPath);
  let left = ${nth};
  Object.getPrototypeOf(handle).sync = async () => void (--left === 0 && process.kill(process.pid, "SIGKILL"));
  await handle.close();`;

const ONE_FILE = ["out"];
const COMMANDS = [
  ["train ../facts.csv --epochs 1 -o out", ONE_FILE],
  ["demo --time 0.01 -o out", ONE_FILE],
  ["tune ../facts.csv --time 0.01 --model transe --json -o out", ONE_FILE],
  ["update ../model ../more.csv --epochs 1 -o out", ONE_FILE],
  ["accumulate --graph ../facts.csv --dim 8 -o out", ONE_FILE],
  ["refine ../vectors --graph ../links.csv --steps 1 -o out", ONE_FILE],
  ["extract ../text.txt -o out", ONE_FILE],
  ["export ../model --format npy -o out", ["out", "out.labels.json"]],
  ["split ../facts.csv -o out", []],
  ["explore ../model -o out", []],
];

test("the list has every command with an output", () => {
  const writers = createProgram().commands.filter(({ options }) => options.some(({ long }) => long === "--output"));
  expect(COMMANDS.map(([words]) => words.split(" ")[0]).sort()).toEqual(writers.map((each) => each.name()).sort());
});

describe.each(COMMANDS)("%s", (words, outputs) => {
  const cwd = join(root, words.split(" ")[0].toUpperCase());
  const command = [
    resolve("dist/cli.js"),
    ...words.split(" "),
    ...(words.startsWith("explore") ? [] : ["--threads", "1"]),
  ];
  const run = (program, ...before) => spawnSync(program, [...before, ...command], { cwd, encoding: "utf8" });
  const visible = () => readdirSync(cwd).filter((name) => !name.startsWith("."));
  const expectEarlierFiles = () =>
    expect(visible().map((name) => [name, readFileSync(join(cwd, name), "utf8")])).toEqual(
      outputs.map((name) => [name, "earlier"]),
    );
  beforeAll(() => {
    mkdirSync(cwd);
    for (const name of outputs) writeFileSync(join(cwd, name), "earlier");
  });

  test("keeps the earlier files when it is killed", () => {
    const preload = `data:text/javascript,${encodeURIComponent(killer(outputs.length === 1 ? 1 : 2))}`;
    expect(run(process.execPath, "--import", preload).signal).toBe("SIGKILL");
    expectEarlierFiles();
    expect(readdirSync(cwd).length).toBeGreaterThan(outputs.length);
  });

  test("says so in a line when there is no room, keeps the earlier files, and clears what the kill left", () => {
    // A limit on the size of files fails a write partway, as a full disk does, and needs no privileges.
    const { status, stderr } = run("prlimit", "--fsize=100", process.execPath);
    expect([status, stderr.trimEnd().split("\n").at(-1)]).toEqual([1, expect.stringMatching(/^out: cannot write: /)]);
    expectEarlierFiles();
    expect(readdirSync(cwd)).toEqual(outputs);
  });
});

test.each(["discover model", "export model --format word2vec -o -"])(
  "%s fails when its output's disk is full",
  (words) => {
    const script = `"$0" "$1" ${words} > /dev/full`;
    const { status, stderr } = spawnSync("sh", ["-c", script, process.execPath, resolve("dist/cli.js")], { cwd: root });
    expect([status, String(stderr)]).toEqual([1, expect.stringMatching(/Cannot write to standard output.*\n$/)]);
  },
);
