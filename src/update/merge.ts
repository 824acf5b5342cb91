// Joins accumulated vectors that were made apart.
import { InputError } from "../core/errors.js";
import { allOf } from "../core/floats.js";
import { sum } from "../core/numbers.js";
import { checkInteger, type RunOptions } from "../core/options.js";
import type { Platform } from "../core/platform.js";
import { checkStored } from "../formats/stored/header.js";
import { translate } from "../graph/align.js";
import type { InputSummary } from "../indexing/accumulate.js";
import { Job } from "../indexing/job.js";
import { resolveSettings, type Settings, SOURCES } from "../indexing/settings.js";
import { mergeDictionaries } from "../linking/merge-dictionaries.js";
import { Attachments } from "../vectors/attachments.js";
import { digestTensors, hasDigest, readDigests } from "../vectors/digests.js";
import { Products } from "../vectors/products.js";
import type { Table } from "../vectors/table.js";
import { Vectors } from "../vectors/vectors.js";
import { alignRows } from "./alignment.js";
import { blankNodesOf } from "./blank-nodes.js";
import { sumShards } from "./sum-shards.js";
import { sumTables } from "./sum-tables.js";

export interface MergeOptions extends RunOptions {
  /** Keeps the first vectors' rows as they are, and only adds labels. */
  freeze?: boolean;
  /** For `plain`: how often a label must occur in all shards together. The default is that of the first. */
  minCount?: number;
  onNotice?(message: string): void;
}

/**
 * The others only decide which labels get a vector, or how closely `reflective` converges. The weights come before the
 * position weights, whose default follows from them.
 */
const MUST_AGREE = ["method", "dim", "seed", "index", "window", "weights", "positionWeights", "relatedness"] as const;
/** Shards have no axes in common, so the map between them is all but free. */
const SHARD_STIFFNESS = 0.01;

export function settingsOf({ metadata, dim, counts, kinds, attachments }: Vectors): Settings {
  const { input, settings, sources } = metadata as { input?: object; settings?: Settings; sources?: string[] };
  if (counts && kinds && input && settings?.dim === dim && Array.isArray(sources)) {
    return checkStored(attachments.name, () => resolveSettings(settings));
  }
  const cause = "these vectors have no counts or settings. Only those that kbvec accumulate made can grow.";
  throw new InputError(cause, { file: attachments.name });
}

export const inputOf = ({ metadata }: Vectors) => metadata.input as InputSummary;

/** Whether the rows are the sums that accumulation left. */
export const areSums = (vectors: Vectors): boolean =>
  settingsOf(vectors).method === "plain" && !vectors.metadata.refinement;

/** Whether the axes were fitted to the input, and are not those of the index vectors. */
export const hasOwnAxes = (vectors: Vectors): boolean =>
  settingsOf(vectors).method === "reflective" || Boolean(vectors.metadata.refinement);

function checkAgreement(first: Vectors, other: Vectors): void {
  const describe = (vectors: Vectors) => {
    const settings = settingsOf(vectors);
    const values = { ...settings, weights: SOURCES.map((name) => `${name}=${settings.weights[name]}`) };
    const refined = `${vectors.metadata.refinement ? "" : "no "}refinement`;
    return [...MUST_AGREE.map((name) => `${name} ${values[name]}`), refined];
  };
  const [ours, theirs] = [describe(first), describe(other)];
  const at = ours.findIndex((value, index) => value !== theirs[index]);
  if (at < 0) return;
  const cause = `this shard has ${theirs[at]}, and the first has ${ours[at]}. Accumulate them with the same settings.`;
  throw new InputError(cause, { file: other.attachments.name });
}

/** The tree is not stored, so without it a new entity would lack the ancestors that an old one of its class has. */
function checkClassTree([first, ...others]: readonly Vectors[]): void {
  if (!inputOf(first).classTree || others.map(inputOf).every(({ types, classTree }) => classTree || !types)) return;
  throw new InputError(
    "These vectors were made with a class tree, and the new types come without one. Give it with them: --classes, or the graph that holds it.",
  );
}

function checkBlankNodes(shards: readonly Vectors[]): void {
  const taken = new Set<string>();
  for (const { labels, attachments } of shards) {
    for (const node of blankNodesOf(labels)) {
      const cause = `an earlier shard has a blank node ${node} too, and the two would become one. Give this shard's text and facts to kbvec update instead.`;
      if (taken.has(node)) throw new InputError(cause, { file: attachments.name });
      taken.add(node);
    }
  }
}

function sumInputs(shards: readonly Vectors[]): InputSummary {
  const inputs = shards.map(({ metadata }) => metadata.input as Record<string, number>);
  const sums = Object.entries(inputs[0]).map(([key, first]) => {
    const total = sum(inputs.map((input) => Number(input[key] ?? 0)));
    return [key, typeof first === "number" ? total : total > 0];
  });
  return Object.fromEntries(sums);
}

/** One set of vectors from shards whose rows are in one space. `trusts` are what each one's counts are worth. */
export async function combine(
  platform: Platform,
  shards: readonly Vectors[],
  options: MergeOptions,
  trusts?: number[],
) {
  checkClassTree(shards);
  const [first] = shards;
  const settings = settingsOf(first);
  const attachments = new Attachments().add(await first.attachments.all());
  let table: Table<Float32Array>;
  if (areSums(first)) {
    // Released pairs pass for windows, and are weighted already.
    const weights = { ...settings.weights, window: 1 };
    const minCount = options.minCount ?? settings.minCount;
    table = await sumShards(new Job(platform, { ...settings, weights, minCount }, options), shards, attachments);
  } else {
    const weightIn = (at: number) => (id: number) => (trusts?.[at] ?? 1) * Math.max(1, shards[at].counts![id]);
    table = sumTables(shards.map((shard, at) => ({ ...shard, weightOf: weightIn(at) })));
    (await Products.start(table.dim, options)).normalize(table.rows);
  }
  if (options.freeze) table.rows.set(allOf(first.rows));

  const digests = await Promise.all(shards.map((shard) => readDigests(shard.attachments)));
  attachments.add(digestTensors(Float64Array.from(digests.flatMap((each) => Array.from(each)))));
  attachments.add(await mergeDictionaries(shards));
  const sources = SOURCES.filter((name) =>
    shards.some(({ metadata }) => (metadata.sources as string[]).includes(name)),
  );
  const metadata = { ...first.metadata, sources, input: sumInputs(shards) };
  return new Vectors(platform, { ...table, metadata, attachments }, options);
}

/** Leaves out each shard that has nothing new, and refuses one that is partly old, since sums cannot be taken apart. */
async function withoutRepeats(shards: readonly Vectors[], { onNotice }: MergeOptions): Promise<Vectors[]> {
  const ledgers = await Promise.all(shards.map(({ attachments }) => readDigests(attachments)));
  return shards.filter(({ attachments: { name } }, at) => {
    const [own, earlier] = [ledgers[at], ledgers.slice(0, at)];
    const repeats = own.filter((digest) => earlier.some((ledger) => hasDigest(ledger, digest))).length;
    if (repeats === 0) return true;
    if (repeats === own.length) {
      onNotice?.(`${name}: nothing new, so it was left out.`);
      return false;
    }
    const cause = `an earlier shard has ${repeats} of its ${own.length} documents and facts too, which would count twice. Give its text and facts to kbvec update instead, which passes over those.`;
    throw new InputError(cause, { file: name });
  });
}

async function aligned(platform: Platform, shard: Vectors, first: Vectors, options: MergeOptions): Promise<Vectors> {
  const shared = translate(shard.labels, first.labels).filter((id) => id >= 0).length;
  if (shared < Math.min(shard.dim, shard.size / 4)) {
    const cause = `this shard shares ${shared} labels with the first, too few to bring it onto the same axes. Give its text to kbvec update instead.`;
    throw new InputError(cause, { file: shard.attachments.name });
  }
  const rows = alignRows(await Products.start(shard.dim, options), shard, first, SHARD_STIFFNESS);
  return new Vectors(platform, { ...shard, rows });
}

/** The first shard's labels keep their ids. Where the others add nothing, the result is the first itself. */
export async function mergeVectors(platform: Platform, given: readonly Vectors[], options: MergeOptions = {}) {
  if (given.length === 0) throw new InputError("Give at least one set of vectors to merge.");
  checkInteger("minCount", options.minCount, 1);
  for (const shard of given) checkAgreement(given[0], shard);
  const [first, ...others] = await withoutRepeats(given, options);
  if (others.length === 0) return first;
  checkBlankNodes([first, ...others]);
  if (!hasOwnAxes(first)) return combine(platform, [first, ...others], options);
  const shards = [first];
  for (const shard of others) {
    options.signal?.throwIfAborted();
    shards.push(await aligned(platform, shard, first, options));
  }
  // A shard that found its own axes found them only as well as its size allowed.
  const sizes = shards.map(({ counts }) => sum(Array.from(counts!)));
  return combine(
    platform,
    shards,
    options,
    sizes.map((size) => size / Math.max(...sizes)),
  );
}
