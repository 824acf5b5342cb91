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

export async function loadSdk<Module>(loading: Promise<Module>): Promise<Module> {
  return loading.catch((cause) => {
    if (cause?.code !== "ERR_MODULE_NOT_FOUND") throw cause;
    const packages = Object.keys(manifest.peerDependencies).join(" ");
    throw new ClusterError(`A cluster needs Temporal's SDK. Install it beside kbvec: npm install ${packages}`, {
      cause,
    });
  });
}

export async function connectionSettings(cluster: ClusterAddress) {
  const given = typeof cluster === "string" ? { address: cluster } : cluster;
  if (!/^[^\s/]+$/.test(given?.address ?? "")) {
    throw new OptionError(`cluster must be a host and a port, such as 127.0.0.1:7233, not "${given?.address}".`);
  }
  const { loadClientConnectConfig } = await loadSdk(import("@temporalio/envconfig"));
  try {
    const { connectionOptions, namespace } = loadClientConnectConfig();
    return { ...connectionOptions, namespace: namespace ?? "default", ...given };
  } catch (cause) {
    throw new ClusterError(
      `Temporal's settings cannot be read (${(cause as Error).message}). Check the TEMPORAL_ variables.`,
      { cause },
    );
  }
}

export function unreachable(address: string, cause: unknown): ClusterError {
  const advice = "Check that it runs, and the address, the namespace, TLS and the API key.";
  let root = cause as Error;
  while (root.cause instanceof Error) root = root.cause;
  const reason = root.message.split("\n")[0].slice(0, 200);
  return new ClusterError(`Cannot reach a Temporal server at ${address} (${reason}). ${advice}`, { cause });
}
