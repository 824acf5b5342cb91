// Floats to decimal text and back. An export holds tens of millions, and a string apiece would take most of its time.

const [ZERO, MINUS, POINT] = [..."0-."].map((character) => character.charCodeAt(0));
/** Those that a double holds exactly, so that dividing by one rounds as reading the decimal would. */
const POWERS_OF_TEN = Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));

/** No float takes more than this, its separator included. */
export const MAX_DECIMAL_BYTES = 20;

function writeText(text: string, bytes: Uint8Array, at: number): number {
  for (let index = 0; index < text.length; index++) bytes[at++] = text.charCodeAt(index);
  return at;
}

/** Writes a decimal that reads back as the same float32, and returns where it ends. */
function writeDecimal(value: number, bytes: Uint8Array, at: number): number {
  const size = Math.abs(value);
  if (size === 0) return writeText(Object.is(value, -0) ? "-0" : "0", bytes, at);
  if (!(size >= 1e-7 && size < 1e6)) return writeText(value.toExponential(8), bytes, at);

  // Seven significant digits are often enough, and nine always are.
  let places = 1;
  while (size * POWERS_OF_TEN[places] < 1e6) places++;
  let digits = Math.round(size * POWERS_OF_TEN[places]);
  while (Math.fround(digits / POWERS_OF_TEN[places]) !== size) digits = Math.round(size * POWERS_OF_TEN[++places]);
  let rest = digits | 0;
  for (; places > 1 && rest % 10 === 0; places--) rest = (rest / 10) | 0;

  if (value < 0) bytes[at++] = MINUS;
  let point = at + 1;
  while (size >= POWERS_OF_TEN[point - at]) point++;
  for (let index = point + places; index >= at; index--) {
    if (index === point) continue;
    bytes[index] = ZERO + (rest % 10);
    rest = (rest / 10) | 0;
  }
  bytes[point] = POINT;
  return point + places + 1;
}

/** Writes a row as one line of text, and returns where it ends. */
export function writeDecimalLine(row: Float32Array, separator: string, bytes: Uint8Array, at: number): number {
  const code = separator.charCodeAt(0);
  for (let index = 0; index < row.length; index++) {
    at = writeDecimal(row[index], bytes, at);
    bytes[at++] = code;
  }
  return writeText("\n", bytes, at - 1);
}

const DECIMAL = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;

/** The number that the text from `start` up to `end` spells, or NaN. */
export function parseDecimal(text: string, start = 0, end = text.length): number {
  const negative = text.charCodeAt(start) === MINUS;
  const first = negative ? start + 1 : start;
  let digits = 0;
  let point = -1;
  let at = first;
  for (; at < end; at++) {
    const code = text.charCodeAt(at);
    if (code >= ZERO && code <= ZERO + 9) digits = digits * 10 + (code - ZERO);
    else if (code === POINT && point < 0) point = at;
    else break;
  }
  if (at === end && point > first && end - first <= 16) {
    return (negative ? -digits : digits) / POWERS_OF_TEN[end - point - 1];
  }
  const field = text.slice(start, end);
  return DECIMAL.test(field) ? Number(field) : NaN;
}

/** A plain loop: `every` takes several times as long. */
export function areFinite(row: Float32Array): boolean {
  for (let index = 0; index < row.length; index++) if (!Number.isFinite(row[index])) return false;
  return true;
}
