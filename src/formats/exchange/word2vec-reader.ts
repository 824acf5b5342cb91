// word2vec's text and binary files (fastText's .vec is the first), and GloVe's, which is text with no header.
import { InputError, LimitError } from "../../core/errors.js";
import type { Input } from "../../core/io.js";
import { Labels } from "../../core/labels.js";
import { toLabel } from "../../core/spelling.js";
import type { BadLines } from "../bytes/bad-lines.js";
import { concatBytes, peekBytes } from "../bytes/chunks.js";
import { readBytes } from "../bytes/compression.js";
import { readLines } from "../bytes/text.js";
import { areFinite, parseDecimal } from "./decimal.js";

export interface ImportedRows {
  labels: Labels;
  dim: number;
  rows: Float32Array;
  /** How many rows were left out because an earlier one had their label. */
  repeats: number;
}

interface ImportOptions {
  encoding?: string;
  badLines: BadLines;
}

const MAX_DIM = 2 ** 16;
const MAX_LABEL_BYTES = 2 ** 16;
const SAMPLE_BYTES = 4096;
const [SPACE, NEWLINE] = [0x20, 0x0a];

class RowCollector {
  readonly #labels = new Labels();
  #rows: Float32Array;
  #repeats = 0;
  /** Rows met so far, bad ones included. */
  met = 0;

  constructor(
    readonly file: string,
    readonly dim: number,
    readonly announced?: number,
  ) {
    if (dim > MAX_DIM) throw new LimitError(`${file}: vectors of ${dim} numbers pass the limit of ${MAX_DIM}.`);
    if (dim === 0) throw new InputError("its vectors hold no numbers.", { file });
    // Pages that are never written cost nothing, so a header that overstates does no harm.
    this.#rows = this.#allocate(announced ?? 16);
  }

  #allocate(rows: number): Float32Array {
    try {
      return new Float32Array(rows * this.dim);
    } catch {
      throw new LimitError(`${this.file}: ${rows} vectors of ${this.dim} numbers do not fit in memory.`);
    }
  }

  /** Where the next row's numbers go. They count once `keep` is called. */
  next(): Float32Array {
    if (++this.met > (this.announced ?? Infinity)) {
      throw new InputError(`there are more vectors than the ${this.announced} that its first line announces.`, this);
    }
    const start = this.#labels.size * this.dim;
    if (start === this.#rows.length) {
      const larger = this.#allocate(2 * this.#labels.size);
      larger.set(this.#rows);
      this.#rows = larger;
    }
    return this.#rows.subarray(start, start + this.dim);
  }

  /** The first row of a label stands, as in gensim. A token may be nothing but a no-break space, and then stays so. */
  keep(label: string) {
    const size = this.#labels.size;
    if (this.#labels.add(toLabel(label) || label) < size) this.#repeats++;
  }

  finish(): ImportedRows {
    if (this.met < (this.announced ?? 0)) {
      throw new InputError(`the file is cut short: it has ${this.met} of ${this.announced} vectors.`, this);
    }
    const labels = this.#labels;
    if (labels.size === 0) throw new InputError("there are no vectors in it.", this);
    return { labels, dim: this.dim, rows: this.#rows.subarray(0, labels.size * this.dim), repeats: this.#repeats };
  }
}

const isGap = (code: number) => code === SPACE || code === 0x09;

/**
 * Fills `row` from the end of the line, since some GloVe labels hold spaces. Returns the label, or undefined if the
 * line does not end in exactly that many numbers.
 */
function parseLine(line: string, row: Float32Array): string | undefined {
  let at = line.length;
  for (let index = row.length - 1; index >= 0; index--) {
    while (at > 0 && isGap(line.charCodeAt(at - 1))) at--;
    const end = at;
    while (at > 0 && !isGap(line.charCodeAt(at - 1))) at--;
    row[index] = parseDecimal(line, at, end);
    if (!Number.isFinite(row[index])) return undefined;
  }
  const words = line
    .slice(0, at)
    .split(/[ \t]+/)
    .filter(Boolean);
  const spareNumber = words.length > 1 && !Number.isNaN(parseDecimal(words.at(-1)!));
  return words.length === 0 || spareNumber ? undefined : words.join(" ");
}

function parseHeader(line: string): [count: number, dim: number] | undefined {
  const match = /^\s*(\d+)[ \t]+(\d+)\s*$/.exec(line);
  return match ? [Number(match[1]), Number(match[2])] : undefined;
}

const notVectors = (file: string) =>
  new InputError("these are not vectors. Give a file that kbvec wrote, or one in word2vec or GloVe format.", { file });

/** How many numbers end a GloVe file's first line. */
function countNumbers(line: string, file: string): number {
  const fields = line.trim().split(/[ \t]+/);
  const dim = fields.length - 1 - fields.findLastIndex((field, at) => at === 0 || Number.isNaN(parseDecimal(field)));
  // One number after several words is a list of rated pairs or of labelled facts.
  if (dim === 0 || (dim === 1 && fields.length > 2)) throw notVectors(file);
  return dim;
}

async function readTextRows(input: Input, options: ImportOptions): Promise<ImportedRows> {
  const file = input.name;
  let collector: RowCollector | undefined;
  let unreadable = 0;
  for await (const { first, lines } of readLines(input, options)) {
    for (const [index, line] of lines.entries()) {
      if (!/\S/.test(line)) continue;
      const header = collector ? undefined : parseHeader(line);
      collector ??= new RowCollector(file, header?.[1] ?? countNumbers(line, file), header?.[0]);
      if (header) continue;
      const label = parseLine(line, collector.next());
      if (label !== undefined) collector.keep(label);
      else {
        options.badLines.report(`expected a label and ${collector.dim} finite numbers.`, { file, line: first + index });
        unreadable++;
      }
    }
  }
  if (!collector) throw new InputError("the file is empty.", { file });
  // Lines that were skipped as invalid text never arrived here.
  collector.met += options.badLines.count - unreadable;
  return collector.finish();
}

async function readBinaryRows(input: Input, header: string, options: ImportOptions): Promise<ImportedRows> {
  const [count, dim] = parseHeader(header)!;
  const collector = new RowCollector(input.name, dim, count);
  const rowBytes = dim * Float32Array.BYTES_PER_ELEMENT;
  const decoder = new TextDecoder(options.encoding, { fatal: true, ignoreBOM: true });
  const report = (cause: string, remedy: string) =>
    options.badLines.report(`vector ${collector.met} ${cause}`, collector, remedy);

  function take(label: Uint8Array, numbers: Uint8Array) {
    const row = collector.next();
    new Uint8Array(row.buffer, row.byteOffset, rowBytes).set(numbers);
    if (!areFinite(row)) return report("holds a number that is not finite.", "Make the file again");
    let text: string;
    try {
      text = decoder.decode(label);
    } catch {
      return report(`has a label that is not valid ${decoder.encoding}.`, "Name the encoding with --encoding");
    }
    collector.keep(text);
  }

  let bytes: Uint8Array = new Uint8Array(0);
  let at = header.length;
  for await (const chunk of input.chunks) {
    bytes = concatBytes([bytes, chunk]);
    while (at < bytes.length) {
      // Some writers end each vector with a newline, and some do not.
      while (bytes[at] === NEWLINE) at++;
      const space = bytes.indexOf(SPACE, at);
      if (space < 0 && bytes.length - at > MAX_LABEL_BYTES) throw notVectors(input.name);
      if (space < 0 || space + 1 + rowBytes > bytes.length) break;
      take(bytes.subarray(at, space), bytes.subarray(space + 1, space + 1 + rowBytes));
      at = space + 1 + rowBytes;
    }
    const used = Math.min(at, bytes.length);
    [bytes, at] = [bytes.subarray(used), at - used];
  }
  const imported = collector.finish();
  if (bytes.length > 0) throw new InputError(`there is more in it than the ${count} vectors it announces.`, collector);
  return imported;
}

/** The header line, if raw floats follow it: the first label is not followed by a line of printable text. */
function binaryHeader(start: Uint8Array): string | undefined {
  const sample = String.fromCharCode(...start);
  const [, header, rest] = /^(\d+ \d+ *\r?\n)[^ \n]* (.*)$/s.exec(sample) ?? [];
  if (!header) return undefined;
  const dim = parseHeader(header)![1];
  const [line] = rest.split("\n", 1);
  const spelt = /^[-+.\de\s]*$/i.test(line) && line.length >= Math.min(2 * dim - 1, rest.length);
  return spelt || /^[\t\r\n -~]*$/.test(rest.slice(0, 4 * dim)) ? undefined : header;
}

/** Reads any of the three forms, compressed or not, which it tells apart by their content. */
export async function readWord2vec(input: Input, options: ImportOptions): Promise<ImportedRows> {
  const { start, all } = await peekBytes(readBytes(input), SAMPLE_BYTES);
  const plain = { name: input.name, chunks: all };
  const header = binaryHeader(start);
  return header ? readBinaryRows(plain, header, options) : readTextRows(plain, options);
}
