// A Temporal server, workers and commands on loopback, all ended with the test.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { resolve } from "node:path";
import { onTestFinished, vi } from "vitest";

export const CLI = resolve("dist/cli.js");

/** The user's own Temporal settings must not reach a test. */
const environment = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("TEMPORAL_"))),
  TEMPORAL_CONFIG_FILE: resolve("no-such-profile.toml"),
  TEMPORAL_VERSION_CHECK_DISABLED: "1",
};

export const eventually = (check) => vi.waitFor(check, { timeout: 120_000, interval: 10 });

export async function freeAddress() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return `127.0.0.1:${port}`;
}

/** `says` waits until its standard error matches. */
export function launch([program, ...words], env = {}) {
  const child = spawn(program, words.map(String), {
    env: { ...environment, ...env },
    stdio: ["ignore", "ignore", "pipe"],
  });
  let stderr = "";
  child.stderr.on("data", (chunk) => (stderr += chunk));
  const ended = once(child, "close").then(([status]) => ({ status, stderr }));
  const kill = () => (child.kill("SIGKILL"), ended);
  onTestFinished(kill);
  const says = (pattern) =>
    eventually(() => {
      if (!pattern.test(stderr)) throw new Error(`${pattern} is not in: ${stderr}`);
    });
  return { child, ended, kill, says };
}

export function temporal(address, ...words) {
  return execFileSync("temporal", [...words, "--address", address], {
    env: environment,
    encoding: "utf8",
    stdio: "pipe",
  });
}

/** With a `database` file it remembers its workflows after a restart. */
export async function startServer(address, database) {
  const [ip, port] = address.split(":");
  const flags = `--headless --ip ${ip} --port ${port} --dynamic-config-value frontend.enableServerVersionCheck=false`;
  const server = launch([
    "temporal",
    "server",
    "start-dev",
    ...flags.split(" "),
    ...(database ? ["--db-filename", database] : []),
  ]);
  const isUp = vi.waitFor(() => temporal(address, "workflow", "count"), { timeout: 60_000, interval: 300 });
  await Promise.race([isUp, server.ended.then(({ stderr }) => Promise.reject(new Error(stderr)))]);
  return server;
}

/** `before` is a command that runs it, such as one that sets a limit. */
export function startWorker(address, { cli = CLI, before = [], env } = {}) {
  return launch([...before, process.execPath, cli, "worker", "--cluster", address, "--threads", 1], env);
}
