// Documents as JSON lines, as objects, and as plain text.
import { InputError, type Place } from "../../core/errors.js";
import type { Document, Link, Page } from "../../text/document.js";
import { normalizeTitle } from "../../text/titles.js";
import type { BadLines } from "../bytes/bad-lines.js";
import { splitLines } from "../bytes/text.js";

const SHAPE = 'expected an object with "text", and perhaps "title" and "links".';
/** Plain text is handed on in documents of about this many characters. */
const PASSAGE = 2 ** 20;

/** A link, or what is wrong with it. */
function toLink(value: unknown, textLength: number): Link | string {
  const fields = (value ?? {}) as Record<string, unknown>;
  const [start, end, target] = Array.isArray(value) ? value : [fields.start, fields.end, fields.target ?? fields.title];
  const title = typeof target === "string" ? normalizeTitle(target) : "";
  if (!Number.isInteger(start) || !Number.isInteger(end) || title === "") return "is not [start, end, title].";
  if (start >= 0 && start <= end && end <= textLength) return [start, end, title];
  return `runs from ${start} to ${end}, but the text runs from 0 to ${textLength} (in UTF-16 units).`;
}

/** A page, or what is wrong with it. */
function toPage(value: unknown): Page | string {
  const { title: given, text, links: listed, redirect } = (value ?? {}) as Record<string, unknown>;
  if (typeof (given ?? "") === "object") return '"title" is not text.';
  const title = normalizeTitle(String(given ?? "")) || undefined;
  const target = typeof redirect === "string" && normalizeTitle(redirect);
  if (title && target) return { title, redirect: target };
  if (typeof text !== "string" || !Array.isArray(listed ?? [])) return SHAPE;

  const links: Link[] = [];
  for (const item of (listed ?? []) as unknown[]) {
    const link = toLink(item, text.length);
    if (typeof link === "string") return `link ${links.length + 1} ${link}`;
    links.push(link);
  }
  links.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  const overlap = links.find(([start], at) => at > 0 && start < links[at - 1][1]);
  return overlap ? `two links overlap at offset ${overlap[0]}.` : { title, text, links };
}

/** Checks a page that a user made, and normalises its titles. Undefined where it is bad and is to be skipped. */
export function checkPage(value: unknown, place: Place, badLines: BadLines): Page | undefined {
  const page = toPage(value);
  if (typeof page !== "string") return page;
  badLines.report(page, place);
}

export async function* readJsonPages(file: string, texts: AsyncIterable<string>, badLines: BadLines) {
  for await (const { first, lines } of splitLines(file, texts)) {
    for (const [at, line] of lines.entries()) {
      if (line.trim() === "") continue;
      const place = { file, line: first + at };
      if (place.line === 1 && /^\s*\[\s*(\{|$)/.test(line)) {
        throw new InputError("this is a JSON array. Write one object on each line, as jq -c '.[]' does.", place);
      }
      let value: unknown;
      try {
        value = JSON.parse(line);
      } catch {
        badLines.report("the line is not valid JSON, of which each line holds one object.", place);
        continue;
      }
      const page = checkPage(value, place, badLines);
      if (page) yield page;
    }
  }
}

/** Where to end a passage: after a line, or else (some corpora are one line) after a word, or else a character. */
function passageEnd(text: string): number {
  const window = text.slice(0, 2 * PASSAGE);
  return window.lastIndexOf("\n") + 1 || window.lastIndexOf(" ") + 1 || window.replace(/[\ud800-\udbff]$/, "").length;
}

export async function* readPlainText(texts: AsyncIterable<string>): AsyncGenerator<Document> {
  let held = "";
  let afterCr = false;
  for await (const text of texts) {
    held += text.slice(afterCr && text.startsWith("\n") ? 1 : 0).replace(/\r\n?/g, "\n");
    afterCr = text.endsWith("\r");
    while (held.length > 2 * PASSAGE) {
      const end = passageEnd(held);
      yield { text: held.slice(0, end) };
      held = held.slice(end);
    }
  }
  if (held.trim() !== "") yield { text: held };
}
