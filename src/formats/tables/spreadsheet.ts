// A spreadsheet runs a cell that starts with one of these signs, in quotes or not.

const FORMULA = /^["\s]*[-+=@]/;
const SIGNED_NUMBER = /^[-+][\d.]+$/;

const isFormula = (text: string) => FORMULA.test(text) && !SIGNED_NUMBER.test(text);

/** The text as a cell that no spreadsheet runs. */
function guardCell(text: string): string {
  return isFormula(text) ? `'${text}` : text;
}

/** Any text as one such cell. */
export function guardText(text: string): string {
  return guardCell(text.replace(/[\p{Cc}\u2028\u2029]/gu, " "));
}

/** The same for prose, which may open a quote and never close it. A spreadsheet would join the rows that follow. */
export function guardProse(text: string): string {
  return guardText(text).replace(/^"/, `'"`);
}

/** As `guardCell`, for a file that kbvec reads again. Labels are trimmed, so a space keeps this one as it is. */
export function guardLabel(label: string): string {
  return isFormula(label) ? ` ${label}` : label;
}
