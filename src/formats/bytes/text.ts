// The one path from an `Input` to its content: `readBytes` decompresses, `readText` decodes, `readLines` numbers.
import { InputError, LimitError, OptionError } from "../../core/errors.js";
import type { Input } from "../../core/io.js";
import { announcedHeaderBytes } from "../stored/header.js";
import type { BadLines } from "./bad-lines.js";
import { abandon, concatBytes, inPieces, peekBytes } from "./chunks.js";
import { readBytes } from "./compression.js";

/** In UTF-16 units. */
export const MAX_LINE = 2 ** 24;
const MAX_WHOLE = 2 ** 28;

export interface TextOptions {
  /** A name that `TextDecoder` knows. The default is UTF-8, and a byte-order mark overrides it. */
  encoding?: string;
  /** Told of each line that is not valid UTF-8. If it skips the line, an empty one takes its place. */
  badLines?: BadLines;
}

/** Consecutive lines, without their ends. */
export interface Lines {
  /** The number of `lines[0]`, counting from 1. */
  first: number;
  lines: string[];
}

/** The text of a larger block would count as a large object in V8, which takes fresh pages for each. */
const BLOCK_BYTES = 48_000;
const LF = 10;
const CR = 13;
const NAME_ENCODING = "Name the file's encoding with --encoding (Excel often writes windows-1252)";

/** The standard name of an encoding. */
export function checkEncoding(encoding = "utf-8"): string {
  try {
    return new TextDecoder(encoding).encoding;
  } catch {
    throw new OptionError(`Unknown encoding "${encoding}". Use a name such as utf-8, utf-16le or windows-1252.`);
  }
}

function markedEncoding([a, b, c]: Uint8Array): string | undefined {
  if (a === 0xff && b === 0xfe) return "utf-16le";
  if (a === 0xfe && b === 0xff) return "utf-16be";
  return a === 0xef && b === 0xbb && c === 0xbf ? "utf-8" : undefined;
}

function countLineEnds(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  for (let at = text.indexOf("\r"); at >= 0; at = text.indexOf("\r", at + 1)) if (text[at + 1] !== "\n") count++;
  return count;
}

/** UTF-8 in blocks of whole lines. Only a line of more than `longest` bytes is cut, between two characters, and is `partial`. */
async function* lineBlocks(chunks: AsyncIterable<Uint8Array>, longest: number) {
  let held: Uint8Array[] = [];
  let heldBytes = 0;
  let partial = false;
  for await (const chunk of inPieces(chunks, BLOCK_BYTES)) {
    // A CR at the very end may be half of a CRLF.
    let cut = chunk.lastIndexOf(LF) + 1 || chunk.subarray(0, -1).lastIndexOf(CR) + 1;
    const forced = cut === 0 && heldBytes > longest;
    if (forced) cut = chunk.findLastIndex((byte) => (byte & 0xc0) !== 0x80);
    if (cut > 0 || (forced && (cut === 0 || heldBytes > 2 * longest))) {
      cut = Math.max(cut, 0);
      yield { bytes: concatBytes([...held, chunk.subarray(0, cut)]), partial: partial || forced };
      [held, heldBytes, partial] = [[], 0, forced];
    } else cut = 0;
    held.push(chunk.subarray(cut));
    heldBytes += chunk.length - cut;
  }
  yield { bytes: concatBytes(held), partial };
}

async function* decodeUtf8(file: string, chunks: AsyncIterable<Uint8Array>, badLines?: BadLines) {
  const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  let line = 1;

  function decodeByLine(bytes: Uint8Array, skipper?: BadLines): string {
    let text = "";
    for (let start = 0, end = 0, at = line; start < bytes.length; start = ++end) {
      while (end < bytes.length && bytes[end] !== LF && bytes[end] !== CR) end++;
      try {
        text += decoder.decode(bytes.subarray(start, end + 1));
      } catch {
        const cause = "the text is not valid UTF-8.";
        if (!skipper) throw new InputError(`${cause} ${NAME_ENCODING}.`, { file, line: at });
        skipper.report(cause, { file, line: at }, NAME_ENCODING);
        text += decoder.decode(bytes.subarray(end, end + 1));
      }
      if (bytes[end] === LF || bytes[end + 1] !== LF) at++;
    }
    return text;
  }

  // Only a line that may have to be skipped needs to be held whole.
  for await (const { bytes, partial } of lineBlocks(chunks, badLines ? MAX_LINE : BLOCK_BYTES)) {
    let text: string;
    try {
      text = decoder.decode(bytes);
    } catch {
      text = decodeByLine(bytes, partial ? undefined : badLines);
    }
    line += countLineEnds(text);
    yield text;
  }
}

async function* decodeOther(file: string, chunks: AsyncIterable<Uint8Array>, encoding: string) {
  const decoder = new TextDecoder(encoding, { fatal: true, ignoreBOM: true });
  const decode = (chunk?: Uint8Array) => {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      throw new InputError(`the text is not valid ${encoding}. ${NAME_ENCODING}.`, { file });
    }
  };
  for await (const chunk of chunks) yield decode(chunk);
  yield decode();
}

/** The input's text in chunks, less its byte-order mark. Invalid bytes are an error, never a replacement character. */
export async function* readText(input: Input, options: TextOptions = {}): AsyncGenerator<string> {
  const named = checkEncoding(options.encoding);
  const { start, all } = await peekBytes(readBytes(input), 16);
  const encoding = markedEncoding(start) ?? named;
  if (encoding.startsWith("utf-16") ? start[2] === 0 && start[3] === 0 : start.includes(0)) {
    await abandon(all);
    const reason = announcedHeaderBytes(start)
      ? "this holds a model or vectors, where facts or text were expected."
      : `this is not ${encoding} text: it holds zero bytes. If it is UTF-16, pass --encoding utf-16le.`;
    throw new InputError(reason, { file: input.name });
  }
  const texts =
    encoding === "utf-8" ? decodeUtf8(input.name, all, options.badLines) : decodeOther(input.name, all, encoding);
  let begun = false;
  for await (const text of texts) {
    if (text === "") continue;
    yield begun ? text : text.replace(/^\ufeff/, "");
    begun = true;
  }
}

/** All the text as one string, for a format that is parsed whole. `advice` is a sentence on what to do past the limit. */
export async function wholeText(file: string, texts: AsyncIterable<string>, advice: string): Promise<string> {
  let whole = "";
  for await (const text of texts) {
    if ((whole += text).length > MAX_WHOLE) {
      throw new LimitError(`${file}: the text passes the limit of ${MAX_WHOLE} characters. ${advice}`);
    }
  }
  return whole;
}

/** The input's lines in batches, empty ones included. A line ends with LF, CRLF or CR. */
export function readLines(input: Input, options: TextOptions = {}): AsyncGenerator<Lines> {
  return splitLines(input.name, readText(input, options));
}

/** As `readLines`, for text that `readText` gave. */
export async function* splitLines(file: string, texts: AsyncIterable<string>): AsyncGenerator<Lines> {
  let first = 1;
  let rest = "";
  let afterCr = false;
  for await (const chunk of texts) {
    const text: string = afterCr && chunk.startsWith("\n") ? chunk.slice(1) : chunk;
    afterCr = text.endsWith("\r");
    const lines = text.includes("\r") ? text.split(/\r\n?|\n/) : text.split("\n");
    lines[0] = rest + lines[0];
    if (lines[0].length > MAX_LINE) {
      throw new LimitError(`${file}:${first}: the line passes the limit of ${MAX_LINE} characters.`);
    }
    rest = lines.pop()!;
    if (lines.length > 0) yield { first, lines };
    first += lines.length;
  }
  if (rest !== "") yield { first, lines: [rest] };
}
