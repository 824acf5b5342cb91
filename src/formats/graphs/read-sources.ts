// Several knowledge bases as one graph: their labels kept apart, and their entities aligned.
import { InputError, OptionError } from "../../core/errors.js";
import type { Files, Source } from "../../core/io.js";
import type { Labels } from "../../core/labels.js";
import { type Vocabulary, vocabularyOf } from "../../graph/align.js";
import { checkFilters } from "../../graph/filter.js";
import { type Graph, type ReadReport, selectFacts, type Triple } from "../../graph/graph.js";
import { relabel } from "../../graph/relabel.js";
import { markSameAs, SAME_AS } from "../../graph/same-as.js";
import { BadLines } from "../bytes/bad-lines.js";
import { uncompressedName } from "../bytes/file-names.js";
import { readPairs } from "../tables/read-lists.js";
import { listSources } from "./graph-reader.js";
import { type GraphSource, readGraph, type ReadGraphOptions } from "./read-graph.js";

export interface ReadSourcesOptions extends ReadGraphOptions {
  /** Keeps equal labels of different sources apart, as `label@tag`. With `true`, a tag is its file's name. */
  separate?: boolean | readonly string[];
  /** Two columns: labels of one entity. Each row becomes an `owl:sameAs` statement. */
  alignment?: Source | readonly (readonly [string, string])[];
  /** The model that the graph is to update, so that the alignment and `owl:sameAs` find its entities too. */
  alignWith?: Vocabulary;
}

/** What a table has where an entity has no counterpart. */
const NO_MATCH = /^(-+|\?|#?n\/?a|nan|null|none|nil)$/i;
/** A label that no source has may be a shared id of a few entities. That of more is some other column. */
const MOST_JOINED = 8;
const PREDICATE = /^=$|(same[ _]?as|exactMatch)>?$/i;

/** The entities of a source, whose labels get a suffix. */
interface Namespace {
  suffix: string;
  /** The whole label of an entity that the source says more about than what it equals. */
  find(text: string): string | undefined;
}

interface Member extends Namespace {
  graph: Graph;
}

function tagsOf(graphs: Graph[], separate: true | readonly string[]): readonly string[] {
  const stems = graphs.map(({ name }) => /([^/\\]*?)(\.[^./\\]*)?[/\\]*$/.exec(uncompressedName(name))![1]);
  const tags = separate === true ? stems : separate;
  const areSound = Array.isArray(tags) && tags.every((tag) => /^[^\s<]/.test(tag) && tag === tag.trim().normalize());
  if (areSound && tags.length === graphs.length && new Set(tags).size === tags.length) return tags;
  throw new OptionError(
    `Each source needs a tag of its own, and "${tags}" will not do. Give ${graphs.length} with --tags.`,
  );
}

/** A model's sources. Their tags show in its relations, whose own labels seldom have an `@`. */
function earlierSources({ entities, relations }: Vocabulary): Namespace[] {
  const suffixes = new Set(Array.from(relations, (label) => /@[^@]+$/.exec(label)?.[0] ?? ""));
  return Array.from(suffixes, (suffix) => ({ suffix, find: (text) => labelIn(entities, text + suffix) }));
}

function labelIn(labels: Labels, text: string, suffix = ""): string | undefined {
  const id = labels.findIri(text);
  return id < 0 ? undefined : labels.at(id) + suffix;
}

/** Gathers `owl:sameAs` statements between the members' entities. */
class Links {
  readonly triples: Triple[] = [];
  /** How many have a label that no member describes. */
  loose = 0;
  /** For each such label, the entities that it joins. */
  readonly joined = new Map<string, Set<string>>();

  constructor(private readonly members: Namespace[]) {}

  /** Where several members have a label, the first is taken from `home` and the second from another. */
  add(first: string, second: string, home?: Member): void {
    const head = this.#find(first, home ? [home, ...this.members] : this.members);
    const others = this.members.filter((member) => member !== head?.member);
    const tail = this.#find(second, head ? [...others, head.member] : others);
    if (!head || !tail) {
      this.loose++;
      const [known, stranger] = head ? [head, second] : [tail, first];
      if (!known || NO_MATCH.test(stranger)) return;
      if (!home) this.joined.getOrInsert(stranger, new Set()).add(known.label);
    }
    this.triples.push([head?.label ?? first, SAME_AS, tail?.label ?? second]);
  }

  #find(typed: string, members: Namespace[]) {
    const tagged = members.find(({ suffix }) => suffix && typed.endsWith(suffix));
    const tries = members.map((member) => ({ member, text: typed }));
    if (tagged) tries.unshift({ member: tagged, text: typed.slice(0, -tagged.suffix.length) });
    for (const { member, text } of tries) {
      const label = member.find(text);
      if (label !== undefined) return { member, label };
    }
    return undefined;
  }
}

/** The member's graph under its own labels. Its `owl:sameAs` statements may name another's, so they go to `links`. */
function separated(member: Member, links: Links): Graph {
  const { graph, suffix } = member;
  const { entities, relations, facts } = graph;
  const isSameAs = markSameAs(relations);
  for (let at = 0; at < facts.length; at += 3) {
    if (isSameAs[facts[at + 1]]) links.add(entities.at(facts[at]), entities.at(facts[at + 2]), member);
  }
  const tagged = (label: string) => label + suffix;
  const labels = { entities: relabel(entities, tagged), relations: relabel(relations, tagged) };
  return { ...graph, ...labels, facts: ordinaryFacts(graph) };
}

function ordinaryFacts({ facts, relations }: Graph) {
  const isSameAs = markSameAs(relations);
  return selectFacts(facts, (index) => !isSameAs[facts[3 * index + 1]]);
}

async function readAlignment(files: Files, links: Links, options: ReadSourcesOptions): Promise<Partial<ReadReport>> {
  const { alignment, encoding, signal } = options;
  const badLines = new BadLines(options.skipBadLines);
  const before = { triples: links.triples.length, loose: links.loose };
  if (Array.isArray(alignment)) for (const [first, second] of alignment) links.add(first, second);
  else
    await readPairs(files, alignment as Source, (first, second) => links.add(first, second), {
      encoding,
      signal,
      badLines,
    });
  const file = typeof alignment === "string" ? alignment.split("?")[0] : "<alignment>";
  if (links.triples.length === before.triples) {
    const cause = "no row of the alignment names an entity of the graph. Check that the files go together.";
    throw new InputError(cause, { file });
  }
  for (const [label, { size }] of links.joined) {
    if (size <= MOST_JOINED && !PREDICATE.test(label)) continue;
    const advice = "The first two columns must be labels. Give owl:sameAs statements as one more graph.";
    throw new InputError(`"${label}" is no entity, and would merge every one that it stands beside. ${advice}`, {
      file,
    });
  }
  return { unaligned: links.loose - before.loose, skippedLines: badLines.count, skippedExamples: badLines.examples };
}

function sumReports(reports: Partial<ReadReport>[]): ReadReport {
  const counted = ["skippedLines", "literals", "falseRows", "repeats", "filtered", "unaligned"] as const;
  const sums = counted.map((key) => [key, reports.reduce((sum, report) => sum + (report[key] ?? 0), 0)]);
  return {
    ...Object.fromEntries(sums),
    skippedExamples: reports.flatMap(({ skippedExamples = [] }) => skippedExamples),
    ...(reports.some(({ hasBlankNodes }) => hasBlankNodes) && { hasBlankNodes: true }),
  };
}

/** As `readGraph`, with what belongs to several sources. Filters go by the labels with their tags. */
export async function readSources(files: Files, source: GraphSource, options: ReadSourcesOptions = {}): Promise<Graph> {
  const { separate, alignment, minEntityFacts, minRelationFacts, keepRelations, dropRelations, ...reading } = options;
  if (!separate && alignment === undefined) return readGraph(files, source, options);
  checkFilters(options);
  const graphs: Graph[] = [];
  for (const one of separate ? listSources(source) : [source]) graphs.push(await readGraph(files, one, reading));
  const tags = separate ? tagsOf(graphs, separate) : undefined;
  const members = graphs.map((graph, at): Member => {
    const suffix = tags ? `@${tags[at]}` : "";
    const described = tags ? vocabularyOf(ordinaryFacts(graph), graph).entities : graph.entities;
    return { graph, suffix, find: (text) => labelIn(described, text, suffix) };
  });

  const links = new Links([...members, ...(options.alignWith ? earlierSources(options.alignWith) : [])]);
  const parts = tags ? members.map((member) => separated(member, links)) : graphs;
  const aligned = alignment === undefined ? {} : await readAlignment(files, links, options);
  const filters = { minEntityFacts, minRelationFacts, keepRelations, dropRelations };
  const filtered = await readGraph(files, parts, filters);
  const whole = links.triples.length > 0 ? await readGraph(files, [filtered, links.triples]) : filtered;
  const report = sumReports([...[...graphs, filtered].map((graph) => graph.report!), aligned]);
  const likelyHeader = graphs.map((graph) => graph.report!.likelyHeader).find(Boolean);
  const namesUnused = graphs.every((graph) => graph.report!.namesUnused);
  const doubts = { ...(likelyHeader && { likelyHeader }), ...(namesUnused && { namesUnused }) };
  return { ...whole, name: filtered.name, report: { ...report, ...doubts } };
}
