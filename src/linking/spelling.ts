// What a phrase's lower-case words leave out: its capitals, its punctuation, and what stands on either side of it.
import { mix } from "../core/random.js";

/** A longer span of text names nothing. In UTF-16 units. */
export const MOST_PHRASE_LENGTH = 200;

function hash(text: string, from: number): number {
  let sum = 0;
  for (let at = from; at < text.length; at++) sum = (Math.imul(sum, 0x01000193) + text.charCodeAt(at)) | 0;
  return mix(sum);
}

/** Makes equal what people type in several ways. A line may wrap within a name, but a paragraph may not end there. */
function tidy(text: string): string {
  if (!/[^ -~]| {2}/.test(text)) return text;
  return text
    .normalize()
    .replace(/\u00ad|\p{Variation_Selector}/gu, "")
    .replace(/[‘’]/g, "'")
    .replace(/\p{Pd}/gu, "-")
    .replace(/\s+/g, (gap) => (/\n.*\n/s.test(gap) ? "\n" : " "));
}

/**
 * Tells apart the spellings of one phrase. The high half hashes the spelling in lower case, the next 15 bits the
 * spelling past its first letter, and the last bit says whether that letter is a capital.
 */
export function formOf(spelling: string): number {
  const text = tidy(spelling);
  const lower = text.toLowerCase();
  return ((hash(lower, 0) & 0xffff0000) | (hash(text, 1) & 0xfffe) | +(text[0] !== lower[0])) >>> 0;
}

export const isCapitalized = (form: number): boolean => (form & 1) === 1;
export const equalButFirstLetter = (a: number, b: number): boolean => (a ^ b) >>> 1 === 0;
export const equalButCase = (a: number, b: number): boolean => (a ^ b) >>> 16 === 0;

const MOST_NEIGHBOR_LENGTH = 12;
const isLetter = (unit: number) => unit >= 0xc0 || ((unit | 0x20) - 0x61) >>> 0 < 26;

/** A hash of the word, or the one other character, that is met first from `at` in the direction `step`. */
function neighbor(text: string, at: number, step: number): number {
  if (text.charCodeAt(at) === 0x20) at += step;
  let unit = at >= 0 && at < text.length ? text.charCodeAt(at) : 0x0a;
  if (unit === 0x0d) unit = 0x0a;
  if (!isLetter(unit)) return (unit - 0x30) >>> 0 < 10 ? 0x30 : unit;
  let sum = 0;
  for (let length = 0; length < MOST_NEIGHBOR_LENGTH && isLetter(unit); length++) {
    sum = (Math.imul(sum, 0x01000193) + (unit | 0x20)) | 0;
    unit = text.charCodeAt((at += step)) | 0;
  }
  return mix(sum) & 0xffff;
}

/** What comes before a span in the high half, and what comes after it in the low half. */
export function neighborsOf(text: string, start: number, end: number): number {
  return ((neighbor(text, start - 1, -1) << 16) | neighbor(text, end, 1)) >>> 0;
}
