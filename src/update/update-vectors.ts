import { InputError } from "../core/errors.js";
import type { Platform } from "../core/platform.js";
import type { CorpusSource } from "../formats/corpora/read-corpus.js";
import type { Pairs } from "../formats/sets/class-pairs.js";
import { accumulate, type AccumulateOptions, type AccumulateReport, type Growth } from "../indexing/accumulate.js";
import { Ledger } from "../indexing/ledger.js";
import type { Placing } from "../indexing/placing.js";
import { readRedirects } from "../indexing/reserve.js";
import type { SettingsOptions } from "../indexing/settings.js";
import type { Scratch } from "../indexing/spool.js";
import { hasDictionary, readDictionary } from "../linking/dictionary.js";
import { readDigests } from "../vectors/digests.js";
import { Products } from "../vectors/products.js";
import type { Vectors } from "../vectors/vectors.js";
import { alignRows } from "./alignment.js";
import { foldIn } from "./fold-in.js";
import { areSums, combine, hasOwnAxes, settingsOf } from "./merge.js";

export interface UpdateVectorsOptions extends Omit<
  AccumulateOptions,
  keyof SettingsOptions | keyof Placing | "onReport"
> {
  /** Keeps every old vector as it is, and only adds labels. */
  freeze?: boolean;
  /** How often a new word or link target must occur: in all the text for `plain`, else in the new text. The default is that of the vectors. */
  minCount?: number;
  onReport?(report: UpdateVectorsReport): void;
}

export interface UpdateVectorsReport extends Partial<AccumulateReport> {
  /** False where there was nothing new. The result is then the vectors that were given. */
  changed: boolean;
  newLabels: number;
  /** Documents, facts and types that the vectors already held, and that were passed over. */
  repeats: number;
}

/** Memories of old vectors are nearly in their space already, and a few documents give no reason to turn them. */
const UPDATE_STIFFNESS = 1;
/** What an occurrence in the new text counts for, against one in the old. Its vector is only an estimate. */
const UPDATE_TRUST = 0.5;

/** Sums keep every redirect. Otherwise the anchor dictionary has those that a link went through. */
async function redirectsOf(vectors: Vectors): Promise<Pairs | undefined> {
  if (areSums(vectors)) return readRedirects(vectors.attachments);
  if (!hasDictionary(vectors)) return undefined;
  const { entities, standsFor } = await readDictionary(vectors);
  return (visit) => standsFor.forEach((target, id) => target !== id && visit(entities.at(id), entities.at(target)));
}

/** New vectors that also hold these documents and facts. Old labels keep their ids. */
export async function updateVectors(
  platform: Platform,
  old: Vectors,
  source: CorpusSource,
  options: UpdateVectorsOptions = {},
  scratch?: Scratch,
): Promise<Vectors> {
  const settings = settingsOf(old);
  const ledger = await Ledger.start(await readDigests(old.attachments));
  const growth: Growth = { known: old.labels, ledger, earlierRedirects: await redirectsOf(old) };
  if (hasOwnAxes(old)) {
    growth.vectorize = async (job, vocabulary, counts) => {
      const { table, empty } = await foldIn(job, old, vocabulary, counts);
      const rows = alignRows(await Products.start(old.dim, options), table, old, UPDATE_STIFFNESS);
      return { table: { ...table, rows }, empty };
    };
  }
  let report: AccumulateReport | undefined;
  const minCount = options.minCount ?? settings.minCount;
  const reading = { ...options, ...settings, minCount, onReport: (made: AccumulateReport) => (report = made) };
  const addition = await accumulate(platform, source, reading, scratch, growth).catch((error) => {
    // Accumulating refuses an input with nothing in it, which is no fault here.
    if (error instanceof InputError && ledger.isRead && ledger.fresh.length === 0) return undefined;
    throw error;
  });
  const trusts = growth.vectorize && [1, UPDATE_TRUST];
  const grown = addition && ledger.fresh.length > 0 ? await combine(platform, [old, addition], options, trusts) : old;
  options.onReport?.({ ...report, changed: grown !== old, newLabels: grown.size - old.size, repeats: ledger.repeats });
  return grown;
}
