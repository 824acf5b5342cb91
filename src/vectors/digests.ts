// The digests of the documents and facts that vectors were made from.
import xxhash from "xxhash-wasm";
import { lowerBound } from "../core/arrays.js";
import type { Document } from "../text/document.js";
import type { Attachments } from "./attachments.js";

/** A sorted list of 53-bit digests. */
const LEDGER = "ledger";

export type Digest = (parts: readonly string[]) => number;

const joined = (parts: readonly string[]) => parts.join("\0");
const shortened = (hash: bigint) => Number(hash >> 11n);

export async function loadDigest(): Promise<Digest> {
  const { h64 } = await xxhash();
  return (parts) => shortened(h64(joined(parts)));
}

/** The text comes last, so that a digest can grow with it. */
export const partsOf = ({ title, text, links }: Document): string[] => [
  "",
  title ?? "",
  String(links?.length ?? 0),
  text,
];

/** How much of a plain text, in whole lines from its start, was a document of its own before. */
export async function knownStart(sorted: Float64Array, text: string): Promise<number> {
  const hash = (await xxhash()).create64().update(joined(partsOf({ text: "" })));
  let length = 0;
  for (const { 0: piece, index } of text.matchAll(/[^\n]+|\n/g)) {
    if (hasDigest(sorted, shortened(hash.update(piece).digest()))) length = index + piece.length;
  }
  return length;
}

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
