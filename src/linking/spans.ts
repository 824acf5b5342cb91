import { InputError, type Place } from "../core/errors.js";

export interface Span {
  /** In UTF-16 units; the end is exclusive. */
  start: number;
  end: number;
}

/** A user's mentions, in the order of the text. */
export function checkSpans(mentions: unknown, place?: Place): Span[] {
  const shape = 'an object with whole numbers "start" and "end"';
  if (!Array.isArray(mentions)) throw new InputError(`The mentions must be an array, each ${shape}.`, place);
  const spans = Array.from(mentions, (mention: Span | undefined, at) => {
    const { start, end } = mention ?? { start: NaN, end: NaN };
    if (!Number.isInteger(start) || !Number.isInteger(end)) {
      throw new InputError(`Mention ${at + 1} must be ${shape}.`, place);
    }
    if (start >= 0 && start < end) return { start, end };
    throw new InputError(`Mention ${at + 1} runs from ${start} to ${end}. It needs 0 ≤ start < end.`, place);
  });
  return spans.sort((a, b) => a.start - b.start || a.end - b.end);
}

export function checkWithin(spans: readonly Span[], length: number): void {
  const span = spans.find(({ end }) => end > length);
  if (!span) return;
  throw new InputError(
    `A mention runs from ${span.start} to ${span.end}, but the text ends at ${length} (in UTF-16 units).`,
  );
}

export function checkText(text: unknown): asserts text is string {
  if (typeof text !== "string") throw new InputError(`The text must be a string, not ${typeof text}.`);
}

/** A copy of a slice, which would itself keep its whole text in memory. */
export const detached = (slice: string): string => ` ${slice}`.slice(1);
