// Temporal's SDK, which users install themselves, and the settings by which it finds a server.
import manifest from "../../package.json" with { type: "json" };
import { ClusterError, OptionError } from "../core/errors.js";

/** What is left out comes from Temporal's own environment variables and profile, such as `TEMPORAL_API_KEY`. */
export interface ClusterSettings {
  /** `host:port` */
  address: string;
  namespace?: string;
  apiKey?: string;
  tls?:
    | boolean
    | {
        serverNameOverride?: string;
        serverRootCACertificate?: Uint8Array;
        clientCertPair?: { crt: Uint8Array; key: Uint8Array };
      };
}

export type ClusterAddress = string | ClusterSettings;

export const TASK_QUEUE = "kbvec";
export const VERSION = manifest.version;

const firstLine = ({ message }: Error): string => message.split("\n")[0].slice(0, 200);

export async function loadSdk<Module>(loading: Promise<Module>): Promise<Module> {
  return loading.catch((cause) => {
    if (cause?.code !== "ERR_MODULE_NOT_FOUND") throw cause;
    const packages = Object.keys(manifest.peerDependencies).join(" ");
    throw new ClusterError(`A cluster needs Temporal's SDK. Install it beside kbvec: npm install ${packages}`, {
      cause,
    });
  });
}

/** Its errors have no `cause`, since that of a broken profile quotes lines that may hold a key. */
async function readEnvironment() {
  const { loadClientConnectConfig } = await loadSdk(import("@temporalio/envconfig"));
  try {
    return loadClientConnectConfig();
  } catch (error) {
    const advice = "Check the TEMPORAL_ variables and the profile.";
    throw new ClusterError(`Temporal's settings cannot be read (${firstLine(error as Error)}). ${advice}`);
  }
}

export async function connectionSettings(cluster: ClusterAddress) {
  const given = typeof cluster === "string" ? { address: cluster } : cluster;
  if (!/^[^\s/]+$/.test(given?.address ?? "")) {
    throw new OptionError(`cluster must be a host and a port, such as 127.0.0.1:7233, not "${given?.address}".`);
  }
  const { connectionOptions, namespace } = await readEnvironment();
  const settings = {
    ...connectionOptions,
    address: given.address,
    namespace: given.namespace ?? namespace ?? "default",
    // A key that was read from a file ends with a line break.
    apiKey: (given.apiKey ?? connectionOptions.apiKey)?.trim(),
    tls: given.tls ?? connectionOptions.tls,
  };
  // gRPC's own refusal would quote the key.
  if (/[^ -~]/.test([settings.apiKey, ...Object.values(settings.metadata ?? {})].join(""))) {
    throw new ClusterError(
      "Temporal's API key or a header has a character that is not printable ASCII. Copy it again.",
    );
  }
  return settings;
}

export function unreachable(address: string, cause: unknown): ClusterError {
  const advice = "Check that it runs, and the address, the namespace, TLS and the API key.";
  let root = cause as Error;
  while (root.cause instanceof Error) root = root.cause;
  return new ClusterError(`Cannot reach a Temporal server at ${address} (${firstLine(root)}). ${advice}`, { cause });
}
