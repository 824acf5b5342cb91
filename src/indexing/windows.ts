import { Layout } from "../kernels/layout.js";
import { countThreads, Team } from "../kernels/team.js";
import type { Corpus } from "./corpus.js";
import type { Job } from "./job.js";
import { NONE } from "./lexicon.js";
import { type Matrix, mergeMatrices, mostPieceEntries } from "./sparse.js";
import { idOf, Tag, tagOf } from "./tape.js";
import { countWindowsTask } from "./tasks.js";

const BREAK = -1;
/** Pieces that each thread counts between two visits of the calling thread. */
const PIECES_A_THREAD = 8;
const MOST_PIECES = 64;
/** One row of a piece may have an entry for every label, so a large vocabulary leaves room for fewer pieces. */
const MOST_PIECE_BYTES = 2 ** 30;
const TOKENS_A_THREAD = 200_000;

/** Cuts the rows into ranges whose entries are sure to fit one piece. */
function planPieces(ends: Uint32Array, window: number, pieceEntries: number): [first: number, end: number][] {
  const ranges: [number, number][] = [];
  let entries = Infinity;
  for (let row = 0; row < ends.length; row++) {
    const most = 1 + 2 * window * (ends[row] - (row > 0 ? ends[row - 1] : 0));
    if (entries + most <= pieceEntries) entries += most;
    else {
      ranges.push([row, row]);
      entries = most;
    }
    ranges.at(-1)![1]++;
  }
  return ranges;
}

/** Adds the known tokens and the breaks among the entries to `tokens`, and returns how many it then holds. */
function appendTokens(entries: Int32Array, tokens: Int32Array, length: number): number {
  for (let at = 0; at < entries.length; at++) {
    const entry = entries[at];
    if (tagOf(entry) > Tag.link) tokens[length++] = BREAK;
    else if (idOf(entry) !== NONE) tokens[length++] = idOf(entry);
  }
  return length;
}

/**
 * How often each word or entity is near each other one, by `positionWeights`. Rare words are taken out before the
 * windows are laid, as word2vec does. A corpus longer than one segment is counted in several, and those are summed.
 */
export async function countWindows(
  job: Job,
  { tape, vocabulary }: Corpus,
  positionWeights = job.settings.positionWeights,
): Promise<Matrix> {
  const { platform, options, budget, spool } = job;
  const labels = vocabulary.labels.size;
  const window = positionWeights.length;
  const capacity = Math.min(budget.segmentTokens, tape.length + 3);
  const pieceBytes = 8 * mostPieceEntries(job, labels);
  const mostPieces = Math.min(MOST_PIECES, Math.ceil(MOST_PIECE_BYTES / pieceBytes));
  const threads = countThreads(platform, options, Math.min(tape.length / TOKENS_A_THREAD, mostPieces));
  const slots = Math.min(PIECES_A_THREAD * threads, mostPieces);

  const layout = new Layout("Counting", "Use a smaller --memory.");
  const plan = {
    tokens: layout.words(capacity + window),
    positions: layout.words(capacity),
    ends: layout.words(labels),
    weights: layout.words(window),
    window,
    sums: Array.from({ length: threads }, () => layout.words(labels)),
    pieces: Array.from({ length: slots }, () => layout.bytes(pieceBytes)),
  };
  using team = await Team.start(platform, layout, threads, options);
  const { machine } = team;
  machine.floats(plan.weights, window).set(positionWeights);
  const tokens = new Int32Array(machine.memory.buffer, plan.tokens, capacity);

  /** Counts the first `length` tokens, while progress goes from `from` to `to`. */
  async function countSegment(length: number, from: number, to: number): Promise<Matrix> {
    tokens[length] = BREAK;
    machine.kernels.sortPositions(plan.tokens, length, labels, plan.ends, plan.positions);
    const waiting = planPieces(machine.words(plan.ends, labels), window, budget.pieceEntries);
    const matrix: Matrix = [];
    for (let first = 0; first < waiting.length; first += slots) {
      await job.step("counting windows", from + ((to - from) * first) / waiting.length);
      const results = await team.run(countWindowsTask, { ...plan, ranges: waiting.slice(first, first + slots) });
      for (const { slot, bytes } of results.flat().sort((a, b) => a.slot - b.slot)) {
        if (bytes > 0) matrix.push(spool.put(machine.bytes(plan.pieces[slot], bytes)));
      }
    }
    return matrix;
  }

  const segments: Matrix[] = [];
  let length = 1;
  let done = 0;
  tokens[0] = BREAK;
  for (const { entries, fraction } of tape.replay()) {
    for (let at = 0; at < entries.length;) {
      const part = entries.subarray(at, at + capacity - 1 - length);
      length = appendTokens(part, tokens, length);
      at += part.length;
      if (length < capacity - 1) continue;
      // The unfinished line moves to the next segment, unless it is so long that a cut in it hardly matters.
      const lastBreak = tokens.lastIndexOf(BREAK, length - 1);
      const end = lastBreak > capacity / 2 ? lastBreak : length;
      segments.push(await countSegment(end, done, (done = fraction)));
      tokens.copyWithin(1, end + 1, length);
      length = Math.max(1, length - end);
    }
  }
  if (length > 1) segments.push(await countSegment(length, done, 1));
  return mergeMatrices(job, labels, segments);
}
