import { InputError } from "../core/errors.js";
import type { Platform } from "../core/platform.js";
import type { CorpusSource } from "../formats/corpora/read-corpus.js";
import type { Pairs } from "../formats/sets/class-pairs.js";
import { translate } from "../graph/align.js";
import { accumulate, type AccumulateOptions, type AccumulateReport, type Growth } from "../indexing/accumulate.js";
import { Ledger } from "../indexing/ledger.js";
import type { Placing } from "../indexing/placing.js";
import { readRedirects, readRedirectTitles } from "../indexing/reserve.js";
import type { SettingsOptions } from "../indexing/settings.js";
import type { Scratch } from "../indexing/spool.js";
import { hasDictionary, readDictionary } from "../linking/dictionary.js";
import { readDigests } from "../vectors/digests.js";
import { Products } from "../vectors/products.js";
import type { Vectors } from "../vectors/vectors.js";
import { alignRows } from "./alignment.js";
import { scopeForVectors } from "./blank-nodes.js";
import { foldIn } from "./fold-in.js";
import { areSums, combine, hasOwnAxes, inputOf, settingsOf } from "./merge.js";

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

/** The ledger has no redirects, since shards may share them. */
async function addsRedirects(old: Vectors, addition: Vectors): Promise<boolean> {
  if (!areSums(old)) return false;
  return translate(await readRedirectTitles(addition.attachments), await readRedirectTitles(old.attachments)).includes(
    -1,
  );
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
  let report: Partial<AccumulateReport> | undefined;
  const onReport = (made: Partial<AccumulateReport>) => (report = made);
  const earlierTitles = inputOf(old).documents > 0 ? old.labels : undefined;
  const earlierRedirects = await redirectsOf(old);
  const growth: Growth = { known: old.labels, ledger, earlierTitles, earlierRedirects, onRead: onReport };
  if (hasOwnAxes(old)) {
    growth.vectorize = async (job, vocabulary, counts) => {
      const { table, empty } = await foldIn(job, old, vocabulary, counts);
      const rows = alignRows(await Products.start(old.dim, options), table, old, UPDATE_STIFFNESS);
      return { table: { ...table, rows }, empty };
    };
  }
  const minCount = options.minCount ?? settings.minCount;
  const graph = scopeForVectors(options.graph, old.labels, ledger);
  const reading = { ...options, ...settings, graph, minCount, onReport };
  const addition = await accumulate(platform, source, reading, scratch, growth).catch((error) => {
    // Accumulating refuses an input with nothing in it, which is no fault here.
    if (error instanceof InputError && ledger.isRead && ledger.fresh.length === 0) return undefined;
    throw error;
  });
  const trusts = growth.vectorize && [1, UPDATE_TRUST];
  const isNew = addition && (ledger.fresh.length > 0 || (await addsRedirects(old, addition)));
  const grown = isNew ? await combine(platform, [old, addition], options, trusts) : old;
  options.onReport?.({ ...report, changed: grown !== old, newLabels: grown.size - old.size, repeats: ledger.repeats });
  return grown;
}
