// Many queries at once, on the blocked kernels and on every thread.
import type { Progress, RunOptions } from "../core/options.js";
import type { Platform } from "../core/platform.js";
import { scratchBytes } from "../kernels/abi/blocks.js";
import { clearHeaps, heapBytes, readHeap, type Scored } from "../kernels/heaps.js";
import { Layout } from "../kernels/layout.js";
import type { Machine } from "../kernels/machine.js";
import { countThreads, Team } from "../kernels/team.js";
import { BLOCK_ROWS, comparatorOf, Stage } from "./stage.js";
import type { Table } from "./table.js";
import { type Group, search } from "./tasks.js";

/** The ids of a, b and c in "a is to b as c is to what?". */
export type Given = [a: number, b: number, c: number];

export interface BatchOptions extends RunOptions {
  onProgress?(progress: Progress): void;
}

/** The most memory for queries and their heaps, and for candidates. More of either take turns. */
const PASS_BYTES = 2 ** 25;
const SLAB_BYTES = 2 ** 23;
const GROUP_ROWS = 256;
const GROUP_QUESTIONS = 2560;
/** A worker takes about as long to start as this many multiplications do. */
const WORK_A_THREAD = 2e9;

function plan(table: Table, queryCount: number, candidateCount: number, top: number, threads: number) {
  const layout = new Layout("This search", "Ask for fewer neighbours.");
  const stage = new Stage(table, layout);
  const { rowBytes } = stage;
  const pass = Math.min(queryCount, Math.ceil(PASS_BYTES / (2 * rowBytes + heapBytes(1, top))));
  const slab = Math.min(candidateCount, BLOCK_ROWS * Math.ceil(SLAB_BYTES / (BLOCK_ROWS * rowBytes)));
  const regions = {
    queries: layout.bytes(pass * rowBytes),
    questions: layout.words(3 * pass),
    candidates: layout.bytes(slab * rowBytes),
    heaps: layout.bytes(heapBytes(pass, top)),
    desks: Array.from({ length: threads }, () => ({
      scores: layout.words(GROUP_ROWS * BLOCK_ROWS),
      scratch: layout.bytes(scratchBytes(GROUP_ROWS + BLOCK_ROWS, rowBytes)),
    })),
  };
  // A group keeps its terms only if they are fewer than its queries, so this holds them all and one group's more.
  return { layout, stage, pass, slab, regions, terms: layout.bytes((pass + GROUP_ROWS) * rowBytes) };
}

type Plan = ReturnType<typeof plan>;

function plainGroups(first: number, end: number): Group[] {
  return Array.from({ length: Math.ceil((end - first) / GROUP_ROWS) }, (_, index) => {
    const start = first + index * GROUP_ROWS;
    return { first: start, count: Math.min(GROUP_ROWS, end - start) };
  });
}

function placeVectors(machine: Machine, { stage, regions }: Plan, queries: Float32Array[]): Group[] {
  stage.vectors(machine, queries, regions.queries);
  return plainGroups(0, queries.length);
}

/**
 * A dot product with b − a + c is a sum of those with a, b and c. Sets ask thousands of questions of a hundred terms,
 * so consecutive questions are grouped, and each candidate meets only a group's terms.
 */
function placeAnalogies(machine: Machine, { stage, regions, terms }: Plan, questions: Given[], metric: string) {
  const { rowBytes } = stage;
  const places = machine.words(regions.questions, 3 * questions.length);
  machine.bytes(regions.queries, questions.length * rowBytes).fill(0);
  const groups: Group[] = [];
  for (let first = 0, end = 0, at = terms; first < questions.length; first = end) {
    const placeOf = new Map<number, number>();
    for (; end < Math.min(questions.length, first + GROUP_QUESTIONS) && placeOf.size + 3 <= GROUP_ROWS; end++) {
      // A new section shares no terms with the last, and the last one's would only slow it down.
      if (end - first > 2 * placeOf.size && !questions[end].some((id) => placeOf.has(id))) break;
      for (const [role, id] of questions[end].entries()) {
        places[3 * end + role] = placeOf.getOrInsert(id, placeOf.size);
      }
    }
    stage.rows(machine, [...placeOf.keys()], at);
    for (let word = 3 * first; word < 3 * end; word++) {
      const query = regions.queries + Math.floor(word / 3) * rowBytes;
      machine.kernels.addScaled(at + places[word] * rowBytes, word % 3 === 0 ? -1 : 1, query, rowBytes);
    }
    if (metric === "cosine" && placeOf.size < end - first) {
      groups.push({ first, count: end - first, terms: { at, count: placeOf.size } });
      at += placeOf.size * rowBytes;
    } else groups.push(...plainGroups(first, end));
  }
  return groups;
}

async function searchBatch<Query>(
  platform: Platform,
  table: Table,
  queries: readonly Query[],
  place: (machine: Machine, plan: Plan, queries: Query[], metric: string) => Group[],
  top: number,
  among: Uint32Array,
  options: BatchOptions,
): Promise<Scored[][]> {
  top = Math.min(top, among.length);
  if (top === 0 || queries.length === 0) return queries.map(() => []);
  const threads = countThreads(platform, options, (queries.length * among.length * table.dim) / WORK_A_THREAD);
  const planned = plan(table, queries.length, among.length, top, threads);
  const { layout, stage, pass, slab, regions } = planned;
  using team = await Team.start(platform, layout, threads, options);
  const { machine } = team;
  const results: Scored[][] = [];
  team.wake();
  for (let first = 0; first < queries.length; first += pass) {
    const own = queries.slice(first, first + pass);
    const groups = place(machine, planned, own, table.metric);
    const job = { ...regions, groups, top, comparator: comparatorOf(table.metric), rowBytes: stage.rowBytes };
    clearHeaps(machine, regions.heaps, own.length, top);
    for (let start = 0; start < among.length; start += slab) {
      const fraction = (first + (own.length * start) / among.length) / queries.length;
      options.onProgress?.({ stage: "searching", fraction });
      const ids = among.subarray(start, start + slab);
      stage.rows(machine, ids, regions.candidates);
      await team.run(search, { ...job, firstCandidate: start, candidateCount: ids.length });
    }
    for (let query = 0; query < own.length; query++) {
      results.push(readHeap(machine, regions.heaps, query, top).map(({ id, score }) => ({ id: among[id], score })));
    }
  }
  return results;
}

/** For each vector, the `top` best of the ids in `among`. Of equal scores, the earlier there is the better. */
export function nearestToEach(
  platform: Platform,
  table: Table,
  vectors: readonly Float32Array[],
  top: number,
  among: Uint32Array,
  options: BatchOptions,
): Promise<Scored[][]> {
  return searchBatch(platform, table, vectors, placeVectors, top, among, options);
}

/** For each question, the ids in `among` that are nearest to b − a + c, best first. Its own terms are not left out. */
export async function answerAnalogies(
  platform: Platform,
  table: Table,
  questions: readonly Given[],
  top: number,
  among: Uint32Array,
  options: BatchOptions,
): Promise<number[][]> {
  const answers = await searchBatch(platform, table, questions, placeAnalogies, top, among, options);
  return answers.map((scored) => scored.map(({ id }) => id));
}
