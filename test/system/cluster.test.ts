import { execFileSync } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  mkdirSync,
  mkdtempDisposableSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { connect, createSecureServer } from "node:http2";
import { join, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import { digest, kept, scratchFolder } from "../train/fixtures.js";
import { kbvec } from "./processes.js";
import { CLI, eventually, freeAddress, launch, startServer, startWorker, temporal } from "./temporal.js";

/** A training job in a folder of its own, and the bytes that it gives with no cluster. */
async function prepare(...flags) {
  const folder = scratchFolder();
  const [facts, output, local] = ["facts.tsv", "model", "local"].map((name) => join(folder, name));
  writeFileSync(facts, kept.map((fact) => fact.join("\t")).join("\n"));
  const words = ["train", facts, "--dim", "16", ...flags];
  kbvec(...words, "-o", local);
  const address = await freeAddress();
  return {
    folder,
    output,
    words,
    address,
    submit: ({ cli = CLI, to = address, env, more = [] } = {}) =>
      launch([process.execPath, cli, ...words, ...more, "-o", output, "--cluster", to], env),
    async expectSameBytes(command) {
      const { status, stderr } = await command.ended;
      expect(status, stderr).toBe(0);
      expect(digest(readFileSync(output))).toBe(digest(readFileSync(local)));
      expect(readdirSync(folder).filter((name) => name.includes("model"))).toEqual(["model"]);
    },
  };
}

/** A copy of the built package with another version, and without some of its dependencies. */
function otherInstall(version, missing = []) {
  const folder = scratchFolder();
  cpSync("package.json", join(folder, "package.json"));
  cpSync("dist", join(folder, "dist"), { recursive: true });
  for (const name of readdirSync(join(folder, "dist"), { recursive: true }).filter((name) => name.endsWith(".js"))) {
    const path = join(folder, "dist", name);
    writeFileSync(path, readFileSync(path, "utf8").replaceAll(`"${manifest.version}"`, `"${version}"`));
  }
  mkdirSync(join(folder, "node_modules"));
  for (const name of readdirSync("node_modules").filter((name) => !missing.includes(name))) {
    symlinkSync(resolve("node_modules", name), join(folder, "node_modules", name));
  }
  return join(folder, "dist", "cli.js");
}

test("a job outlives a worker, its command and the server, and ends with the bytes of a local run", async () => {
  const job = await prepare("--partitions", "12", "--epochs", "5");
  const database = join(job.folder, "temporal.db");
  const server = await startServer(job.address, database);
  const command = job.submit();
  await command.says(/Waiting for a worker/);
  await expect(job.submit({ more: ["--seed", 1] }).ended).resolves.toMatchObject({
    status: 1,
    stderr: expect.stringContaining("another command is writing this"),
  });

  const first = startWorker(job.address);
  await first.says(/round 2, part/);
  await first.kill();
  await command.kill();

  const second = startWorker(job.address);
  await second.says(/round 5, part/);
  const again = job.submit();
  await again.says(/already running/);
  await server.kill();
  await startServer(job.address, database);
  const third = startWorker(job.address);
  await job.expectSameBytes(again);
  await eventually(() => expect(temporal(job.address, "workflow", "list")).toContain("ContinuedAsNew"));

  // With no worker left, only the finished job can answer.
  await Promise.all([second.kill(), third.kill()]);
  await job.expectSameBytes(job.submit());
});

test("a worker of another version, a full disk and a forgetful server each cost no more than a rerun", async () => {
  const job = await prepare("--partitions", "4", "--epochs", "12");
  const server = await startServer(job.address);
  const failure = async (worker) => {
    const { status, stderr } = await job.submit().ended;
    await worker.kill();
    expect(status, stderr).toBe(1);
    return stderr;
  };
  expect(await failure(startWorker(job.address, { cli: otherInstall("0.0.1") }))).toContain(
    `has kbvec 0.0.1, and the job needs ${manifest.version}. Install the same version`,
  );
  expect(await failure(startWorker(job.address, { before: ["prlimit", "--fsize=9000"] }))).toMatch(
    /Resuming from .*\n.*-partitions-.*: cannot write: the file is larger .* Run the command again/s,
  );

  const worker = startWorker(job.address);
  const command = job.submit();
  await worker.says(/round 4, part/);
  await server.kill();
  await expect(job.submit({ more: ["--seed", 1] }).ended).resolves.toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`Cannot reach a Temporal server at ${job.address}`),
  });
  await startServer(job.address);
  await job.expectSameBytes(command);
  expect((await command.ended).stderr).toMatch(/Resuming from .*, after ([3-9]|\d\d) rounds/);
});

/** Passes gRPC on to the server, for clients with this certificate and key. Returns its address. */
async function startGuard(address, { key, cert }, apiKey) {
  const upstream = connect(`http://${address}`).on("error", () => {});
  const guard = createSecureServer({ key, cert, ca: cert, requestCert: true }).on("stream", (stream, headers) => {
    stream.on("error", () => {});
    if (headers.authorization !== `Bearer ${apiKey}`) {
      const refusal = { "content-type": "application/grpc", "grpc-status": "16", "grpc-message": "wrong key" };
      return stream.respond(refusal, { endStream: true });
    }
    const call = stream.pipe(upstream.request({ ...headers, ":scheme": "http" })).on("error", () => {});
    let trailers = {};
    call.on("trailers", (given) => (trailers = given));
    stream.on("wantTrailers", () => stream.sendTrailers(trailers));
    call.on("response", (answer) => {
      if (stream.destroyed) return;
      stream.respond(answer, { waitForTrailers: !answer["grpc-status"], endStream: Boolean(answer["grpc-status"]) });
      if (!answer["grpc-status"]) call.pipe(stream);
    });
  });
  await once(guard.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => (guard.close(), upstream.destroy()));
  return `127.0.0.1:${guard.address().port}`;
}

test("Temporal's own settings give TLS with a client certificate, and an API key", async () => {
  const job = await prepare("--partitions", "4", "--epochs", "1");
  await startServer(job.address);
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(job.folder, name));
  const request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=kbvec.test -addext subjectAltName=DNS:kbvec.test";
  const leaf = ["-addext", "basicConstraints=critical,CA:FALSE"];
  execFileSync("openssl", [...request.split(" "), ...leaf, "-keyout", key, "-out", cert], { stdio: "ignore" });
  const to = await startGuard(job.address, { key: readFileSync(key), cert: readFileSync(cert) }, "secret");
  const env = {
    TEMPORAL_API_KEY: "secret",
    TEMPORAL_TLS_SERVER_NAME: "kbvec.test",
    TEMPORAL_TLS_SERVER_CA_CERT_PATH: cert,
    TEMPORAL_TLS_CLIENT_CERT_PATH: cert,
    TEMPORAL_TLS_CLIENT_KEY_PATH: key,
  };
  const refused = await job.submit({ to, env: { ...env, TEMPORAL_API_KEY: "guessed" } }).ended;
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining("wrong key") });
  expect(refused.stderr).not.toContain("guessed");
  const worker = startWorker(to, { env });
  await job.expectSameBytes(job.submit({ to, env: { ...env, TEMPORAL_API_KEY: "secret\r\n" } }));

  // A finished job does not vouch for an output that has been damaged since.
  const bytes = readFileSync(job.output);
  bytes[bytes.length >> 1] ^= 1;
  writeFileSync(job.output, bytes);
  await job.expectSameBytes(job.submit({ to, env }));

  worker.child.kill("SIGINT");
  await expect(worker.ended).resolves.toMatchObject({ status: 0 });
});

test("one process can start two workers", async () => {
  const script = `import { runWorker } from "kbvec";
    const ends = await Promise.allSettled([1, 2].map(() => runWorker("${await freeAddress()}")));
    console.error(ends.map(({ reason }) => reason.message).join("\\n"));`;
  const { stderr } = await launch([process.execPath, "--input-type=module", "--eval", script]).ended;
  expect(stderr.match(/^Cannot reach a Temporal server/gm), stderr).toHaveLength(2);
});

test("a job's folder may be a link to another disk", async () => {
  const job = await prepare("--partitions", "4", "--epochs", "1");
  using other = mkdtempDisposableSync("/dev/shm/kbvec-");
  expect(statSync(other.path).dev).not.toBe(statSync(job.folder).dev);
  symlinkSync(other.path, `${job.output}.parts`);
  kbvec(...job.words, "-o", job.output);
  expect(digest(readFileSync(job.output))).toBe(digest(readFileSync(join(job.folder, "local"))));
  expect(readdirSync(other.path)).toEqual([]);
});

test("without Temporal's SDK, the error says what to install", async () => {
  const cli = otherInstall(manifest.version, ["@temporalio"]);
  const { status, stderr } = await startWorker(await freeAddress(), { cli }).ended;
  expect([status, stderr]).toEqual([1, expect.stringMatching(/npm install .*@temporalio\/worker/)]);
});
