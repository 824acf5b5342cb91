// A spreadsheet runs a cell that starts with one of these signs, in quotes or not, unless an apostrophe comes first.

/** Text that has apostrophes there already gets one more, so that `unguardCell` always gives the text back. */
const FORMULA = /^'*["\s]*[-+=@]/;
const SIGNED_NUMBER = /^[-+][\d.]+$/;

const needsGuard = (text: string) => FORMULA.test(text) && !SIGNED_NUMBER.test(text);

/** The text as a cell that no spreadsheet runs. */
export function guardCell(text: string): string {
  return needsGuard(text) ? `'${text}` : text;
}

/** The text that `guardCell` made this trimmed cell from. */
export function unguardCell(cell: string): string {
  return cell.startsWith("'") && needsGuard(cell.slice(1)) ? cell.slice(1).trimStart() : cell;
}
