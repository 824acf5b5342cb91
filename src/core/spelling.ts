import { distance } from "fastest-levenshtein";

/** Nothing below U+0300 changes under NFC, and the test is far cheaper than the call. */
const MAY_COMPOSE = /[\u0300-\uffff]/;

/** Text as a label: trimmed and NFC-normalised. */
export function toLabel(text: string): string {
  return MAY_COMPOSE.test(text) ? text.trim().normalize() : text.trim();
}

/** Text without the differences that people overlook: case, and underscores for spaces. */
export const fold = (text: string): string => text.toLowerCase().replaceAll("_", " ");

/** How far a spelling is from what is wanted, in edits. One that only begins with it comes just past `reach`. */
function editsApart(wanted: string, spelling: string, reach: number): number {
  if (spelling.startsWith(`${wanted} `)) return 1;
  const edits = Math.abs(spelling.length - wanted.length) > reach ? Infinity : distance(wanted, spelling);
  if (edits <= reach) return edits;
  return wanted.length > 2 && spelling.startsWith(wanted) ? reach + 1 : Infinity;
}

/**
 * Up to three of the items 0 … size − 1 that are spelt most like `typed`. An item's first spelling is the one that
 * users are shown, so it wins a tie with another's.
 */
export function nearest(typed: string, size: number, spellings: (id: number) => string[]): number[] {
  const wanted = fold(typed);
  const reach = Math.min(8, Math.ceil(wanted.length / 3));
  let best: number[] = [];
  let least = Infinity;
  for (let id = 0; id < size; id++) {
    const cost = Math.min(
      ...spellings(id).map((spelling, at) => editsApart(wanted, fold(spelling), reach) + (at > 0 ? 0.5 : 0)),
    );
    if (cost < least) [best, least] = [[id], cost];
    else if (cost === least && best.length > 0 && best.length < 3) best.push(id);
  }
  return best;
}
