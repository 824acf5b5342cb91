// The digests of the documents and facts that vectors were made from.
import xxhash from "xxhash-wasm";
import { lowerBound } from "../core/arrays.js";
import type { Document } from "../text/document.js";
import type { Attachments } from "./attachments.js";

/** A sorted list of 53-bit digests. */
const LEDGER = "ledger";

export type Digest = (parts: readonly string[]) => number;

export async function loadDigest(): Promise<Digest> {
  const { h64 } = await xxhash();
  return (parts) => Number(h64(parts.join("\0")) >> 11n);
}

export const partsOf = ({ title, text, links }: Document): string[] => [
  "",
  title ?? "",
  text,
  String(links?.length ?? 0),
];

export async function readDigests(attachments: Attachments): Promise<Float64Array> {
  return Float64Array.from(attachments.has(LEDGER) ? (await attachments.tensor(LEDGER)).data : []);
}

export function digestTensors(digests: Float64Array) {
  // A typed array's `filter` gathers what it keeps in the JavaScript heap.
  const sorted = digests.toSorted();
  let length = 0;
  for (const digest of sorted) if (digest !== sorted[length - 1]) sorted[length++] = digest;
  const data = sorted.subarray(0, length);
  return { [LEDGER]: { shape: [data.length], data } };
}

export function hasDigest(sorted: Float64Array, digest: number): boolean {
  return sorted[lowerBound(sorted, digest, 0, sorted.length)] === digest;
}
