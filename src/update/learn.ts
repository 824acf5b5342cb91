// The weights of a model after a change to its facts. docs/updates.md gives the reasons.
import { allOf } from "../core/floats.js";
import { clamp } from "../core/numbers.js";
import type { Progress, RunOptions } from "../core/options.js";
import type { Platform } from "../core/platform.js";
import { Random } from "../core/random.js";
import { countFacts, countUses, type Facts, joinFacts, selectFacts } from "../graph/graph.js";
import { type ModelContent, shapeOf } from "../models/store.js";
import type { Change } from "./change.js";
import { drawFacts, overexposure } from "./replay.js";
import { copyStill, type History, NEWCOMER_HISTORY, Settler, settlingSettings } from "./settle.js";

export interface LearnOptions extends RunOptions {
  /** Keeps every old entity's vector and every old relation as it is, to the bit. */
  freeze?: boolean;
  /** How often each new fact is shown. By default 6, and more in a small graph. */
  epochs?: number;
  seed?: number;
  onProgress?(progress: Progress): void;
}

const LEAST_EPOCHS = 6;
const MOST_EPOCHS = 24;
/** A small graph makes few steps an epoch, so it gets epochs until about this many facts have been shown. */
const ENOUGH_UPDATES = 24_000;
/** An epoch replays an old fact for each new one, and at least this many. With fewer, newcomers rank worse. */
const LEAST_REPLAYED = 8192;
/** An old row moves as if it had been shown each of its facts this often. Many entities hang on a relation. */
const ENTITY_SHOWINGS = 300;
const RELATION_SHOWINGS = 3000;
/** A new fact of old labels alone has no newcomer that could learn it, so its entities must give way. */
const YIELDING_SHOWINGS = 10;
/** A row with a smaller share of fresh facts is held stiller yet, and one with none does not move. */
const FREEING_SHARE = 0.1;
/** An entity that loses this share of its facts starts afresh from the rest, so that it forgets the lost ones. */
const FORGETTING_SHARE = 0.1;
/** An entity with more facts owes little to any one of them, and would take long to settle again. */
const HUB_FACTS = 8192;
/** Facts that show how large gradients are. */
const PROBE_FACTS = 1024;

/**
 * `isKept` marks the entities that start from their old vector, and `isFirm` those of them that are held near it. The
 * ends of a retracted fact are let go, and settle again on the facts that they have left.
 */
function markEntities(oldCount: number, { entities, relations, retracted, kept }: Change, freeze?: boolean) {
  const isKept = new Uint8Array(entities.size).fill(1, 0, oldCount);
  const isFirm = isKept.slice();
  if (freeze || retracted.length === 0) return { isKept, isFirm };
  const [lost, left] = [retracted, kept].map((facts) => countUses(facts, entities.size, relations.size).entities);
  for (let at = 0; at < retracted.length; at += 3) {
    // The end with fewer facts owes more to this one.
    const [rarer, commoner] = [retracted[at], retracted[at + 2]].sort((a, b) => left[a] - left[b]);
    if (lost[rarer] >= FORGETTING_SHARE * (lost[rarer] + left[rarer])) isKept[rarer] = 0;
    isFirm[rarer] = 0;
    if (left[commoner] <= HUB_FACTS) isFirm[commoner] = 0;
  }
  return { isKept, isFirm };
}

/**
 * Every step adds noise to an old row, and that of many small updates would add up. So a row is held the stiller, the
 * fewer of its facts are fresh, and its drift depends on how much was added, not on the number of updates.
 */
function historyOf(
  model: ModelContent,
  { entities, relations }: Change,
  fresh: Facts,
  isFirm: Uint8Array,
  freeze?: boolean,
): History {
  const amongOld = selectFacts(fresh, (index) => {
    const [head, relation, tail] = fresh.subarray(3 * index, 3 * index + 3);
    return Boolean(isFirm[head] && isFirm[tail]) && relation < model.relations.size;
  });
  const [had, gets, yields] = [model.facts, fresh, amongOld].map((facts) =>
    countUses(facts, entities.size, relations.size),
  );
  const timesOf = (id: number) => (yields.entities[id] > 0 ? YIELDING_SHOWINGS : ENTITY_SHOWINGS);
  const showings = (facts: number, freshFacts: number, times: number) =>
    freeze ? Infinity : times * (facts + 1) * Math.max(1, (FREEING_SHARE * (facts + 1)) / freshFacts);
  return {
    entities: Float32Array.from(had.entities, (facts, id) =>
      isFirm[id] ? showings(facts, gets.entities[id], timesOf(id)) : NEWCOMER_HISTORY,
    ),
    relations: Float32Array.from(had.relations, (facts, id) =>
      id < model.relations.size ? showings(facts, gets.relations[id], RELATION_SHOWINGS) : 0,
    ),
  };
}

export async function learn(platform: Platform, model: ModelContent, change: Change, options: LearnOptions) {
  const { freeze, seed = model.settings.seed } = options;
  const { kept, added } = change;
  const shape = shapeOf({ ...change, settings: model.settings });
  const { isKept, isFirm } = markEntities(model.entities.size, change, freeze);
  const isSettled = (index: number) => Boolean(isFirm[kept[3 * index]] && isFirm[kept[3 * index + 2]]);
  const settled = selectFacts(kept, isSettled);
  const fresh = joinFacts([added, selectFacts(kept, (index) => !isSettled(index))]);

  const wanted = Math.max(LEAST_REPLAYED, countFacts(fresh));
  const replayed = Math.min(countFacts(settled), wanted);
  const epochFacts = countFacts(fresh) + replayed;
  const epochs = options.epochs ?? clamp(Math.round(ENOUGH_UPDATES / epochFacts), LEAST_EPOCHS, MOST_EPOCHS);
  const factCount = countFacts(kept) + countFacts(added);
  const settings = { ...settlingSettings(model.settings, shape, factCount), seed, updates: epochs * epochFacts };
  const random = new Random(seed, factCount, shape.entityCount);

  using settler = await Settler.start(platform, shape, settings, Math.max(PROBE_FACTS, epochFacts), options);
  // A table on disk is read only once it is known to fit.
  const old = { ...model.weights, entities: allOf(model.weights.entities) };
  settler.begin(old, isKept, fresh);
  const history = historyOf(model, change, fresh, isFirm, freeze);
  await settler.brake(drawFacts(model.facts, PROBE_FACTS, random), history);
  settler.boost(overexposure(change, fresh, settled, countFacts(settled) / replayed || 1));
  const weights = await settler.run(epochs, (epoch) => {
    options.onProgress?.({ stage: "updating", fraction: epoch / epochs });
    return joinFacts([fresh, drawFacts(settled, replayed, random)]);
  });
  // A row that takes a step of no length is still scaled to its constraint, which can change its last bit.
  copyStill(old, history, shape, weights);
  return { weights, updates: settings.updates };
}
