import { distance } from "fastest-levenshtein";

/** Text without the differences that people overlook: case, and underscores for spaces. */
export const fold = (text: string): string => text.toLowerCase().replaceAll("_", " ");

/** Up to `count` of the items 0 … size − 1 that are spelt most like `typed`, nearest first. */
export function nearest(typed: string, size: number, spellings: (id: number) => string[], count = 3): number[] {
  const wanted = fold(typed);
  const reach = Math.min(8, Math.ceil(wanted.length / 3));
  // One list for each number of edits, and a last one for spellings that only begin with what was typed.
  const found = Array.from({ length: reach + 2 }, (): number[] => []);
  for (let id = 0; id < size; id++) {
    let edits = Infinity;
    for (const spelling of spellings(id)) {
      const other = fold(spelling);
      const apart = Math.abs(other.length - wanted.length) > reach ? Infinity : distance(wanted, other);
      if (apart <= reach) edits = Math.min(edits, apart);
      if (other.startsWith(`${wanted} `)) edits = Math.min(edits, 1);
      else if (wanted.length > 2 && other.startsWith(wanted)) edits = Math.min(edits, reach + 1);
    }
    if (edits < found.length && found[edits].length < count) found[edits].push(id);
  }
  return found.find((ids) => ids.length > 0) ?? [];
}
