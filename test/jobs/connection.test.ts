import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { afterEach, expect, test, vi } from "vitest";
import { connectionSettings } from "../../src/cluster/connection.js";
import { scratchFolder } from "../train/fixtures.js";

const address = "127.0.0.1:7233";

/** Temporal's settings are then this profile, and none of the user's. */
function useProfile(...lines) {
  for (const name of Object.keys(process.env)) if (name.startsWith("TEMPORAL_")) vi.stubEnv(name, undefined);
  const path = join(scratchFolder(), "temporal.toml");
  writeFileSync(path, ["[profile.default]", ...lines].join("\n"));
  vi.stubEnv("TEMPORAL_CONFIG_FILE", path);
}

afterEach(() => vi.unstubAllEnvs());

test("settings that are undefined come from the profile, and given ones replace it", async () => {
  useProfile('namespace = "ours"', 'api_key = "secret\\r\\n"');
  await expect(
    connectionSettings({ address, namespace: undefined, apiKey: undefined, tls: undefined }),
  ).resolves.toMatchObject({ address, namespace: "ours", apiKey: "secret", tls: true });
  const given = { address, namespace: "other", apiKey: "key", tls: false };
  await expect(connectionSettings(given)).resolves.toMatchObject(given);
});

test.each([
  ["api_key = secret", "settings cannot be read"],
  ['api_key = "“secret”"', "not printable ASCII"],
  ['grpc_meta = { authorization = "secret\\n" }', "not printable ASCII"],
])("the profile line %s is refused, and its key is not shown", async (line, cause) => {
  useProfile(line);
  const error = await connectionSettings(address).catch((error) => error);
  expect(error.message).toContain(cause);
  expect(inspect(error)).not.toContain("secret");
});
