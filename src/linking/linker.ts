import { checkNumber, type RunOptions } from "../core/options.js";
import type { Platform } from "../core/platform.js";
import type { Vectors } from "../vectors/vectors.js";
import { type Decision, decide } from "./decide.js";
import { NO_PHRASE } from "./dictionary.js";
import { type Knowledge, readKnowledge } from "./knowledge.js";
import { candidatesOf } from "./mentions.js";
import { cutPassages } from "./passage.js";
import { checkSpans, checkText, detached, type Span } from "./spans.js";
import { type LinkerWeights, loadNetworks, type Networks } from "./weights.js";

export interface LinkerOptions extends RunOptions {
  /** What `fitLinker` gave. The built-in ones were fitted on English Wikipedia. */
  weights?: LinkerWeights;
}

export interface LinkOptions {
  /** Link just these spans. Without them, the linker finds its own. */
  mentions?: readonly Span[];
  /** The least score of a link, from 0 to 1. The default is 0.2, or 0.01 for given mentions. */
  threshold?: number;
  signal?: AbortSignal;
}

export interface EntityLink extends Span {
  /** The text from `start` up to `end`. */
  text: string;
  /** Such as `:Paris_(mythology)`. It need not have a vector. */
  label: string;
  /** The estimated chance that the link is right. For a mention that was not given, also that it is worth a link. */
  score: number;
}

export interface PhraseEntry {
  /** The share of the documents with the phrase in which it is a link. */
  linkProbability: number;
  /** Commonest first. A `prior` is the entity's share of the phrase's links. */
  candidates: { label: string; links: number; prior: number }[];
}

const FOUND_THRESHOLD = 0.2;
const GIVEN_THRESHOLD = 0.01;

/** Finds mentions in text, and says which entity each means. Make one, and keep it for every text. */
export class Linker {
  /** @internal */
  readonly knowledge: Knowledge;

  /** @internal */
  constructor(
    private readonly platform: Pick<Platform, "pause">,
    knowledge: Knowledge,
    private readonly networks: Networks,
  ) {
    this.knowledge = knowledge;
  }

  /** The links in the order of the text. Found ones never overlap. */
  async link(text: string, options: LinkOptions = {}): Promise<EntityLink[]> {
    return (await Array.fromAsync(this.linkChunks([text], options))).flat();
  }

  /** As `link`, for a text of any length that comes in pieces. It yields the links of one passage at a time. */
  async *linkChunks(chunks: Iterable<string> | AsyncIterable<string>, options: LinkOptions = {}) {
    const { mentions, threshold = mentions ? GIVEN_THRESHOLD : FOUND_THRESHOLD, signal } = options;
    checkNumber("threshold", threshold, 0, 1);
    const spans = mentions === undefined ? undefined : checkSpans(mentions);
    const { entities } = this.knowledge.dictionary;
    for await (const cut of cutPassages(chunks, spans)) {
      if (cut.offset > 0) await this.platform.pause();
      signal?.throwIfAborted();
      const describe = ({ mention: { start, end }, entity, score }: Decision): EntityLink => ({
        start: cut.offset + start,
        end: cut.offset + end,
        text: detached(cut.extended.slice(start, end)),
        label: entities.at(entity),
        score,
      });
      yield decide(this.knowledge, cut, this.networks, threshold).map(describe);
    }
  }

  /** What the anchor dictionary holds for a phrase, in any case and punctuation. */
  async lookUp(text: string): Promise<PhraseEntry> {
    checkText(text);
    const { dictionary } = this.knowledge;
    const phrase = dictionary.phrases.find(text);
    const candidates = candidatesOf(dictionary, phrase);
    const total = candidates.reduce((sum, { links }) => sum + links, 0);
    return {
      linkProbability: phrase === NO_PHRASE || total === 0 ? 0 : dictionary.linked[phrase] / dictionary.seen[phrase],
      candidates: candidates.map(({ entity, links }) => ({
        label: dictionary.entities.at(entity),
        links,
        prior: total > 0 ? links / total : 1 / candidates.length,
      })),
    };
  }
}

/** Reads the vectors' anchor dictionary. */
export async function createLinker(platform: Pick<Platform, "pause">, vectors: Vectors, options: LinkerOptions = {}) {
  const networks = await loadNetworks(options.weights, options);
  return new Linker(platform, await readKnowledge(vectors, options), networks);
}
