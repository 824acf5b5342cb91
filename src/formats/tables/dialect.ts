import { InputError, OptionError } from "../../core/errors.js";

/** How a table's lines are cut into cells. */
export interface Dialect {
  delimiter: string;
  /** Whether quotes enclose a cell, as in CSV, or are plain characters, as in TSV. */
  quoted: boolean;
}

/** What is known of a table before it is read. */
export interface TableShape {
  file: string;
  /** How many columns a row needs. */
  width: number;
  delimiter?: string;
  isHeader?(cells: string[]): boolean;
}

/** Excel reads a first line such as `sep=;` as the name of the delimiter. */
export const SEPARATOR_HINT = /^sep=(.)$/i;

/** How much of a line is looked at to find the delimiter. */
const SAMPLE_LENGTH = 10_000;

const DELIMITER_WORDS: Record<string, string> = { "\\t": "\t", tab: "\t", space: " ", comma: ",", semicolon: ";" };

export function checkDelimiter(delimiter: string | undefined): string | undefined {
  if (delimiter === undefined) return undefined;
  if (typeof delimiter === "string" && /^[^"\r\n]+$/.test(delimiter)) {
    return Object.hasOwn(DELIMITER_WORDS, delimiter) ? DELIMITER_WORDS[delimiter] : delimiter;
  }
  throw new OptionError("delimiter must be one or more characters, and not a quote or a line break.");
}

/** The value that occurs most often, with its count. Of equals, the first to get there. */
export function commonest(values: Iterable<number>): { value: number; count: number } {
  const counts = new Map<number, number>();
  let best = { value: 0, count: 0 };
  for (const value of values) {
    const count = (counts.get(value) ?? 0) + 1;
    counts.set(value, count);
    if (count > best.count) best = { value, count };
  }
  return best;
}

function findDelimiter(sample: string[], { file, width, isHeader }: TableShape): string {
  const hint = SEPARATOR_HINT.exec(sample[0] ?? "");
  if (hint) return hint[1];
  if (width === 1 && !/\.csv(\.\w+)?$/i.test(file)) return "\t";
  const headed = ["\t", ",", ";"].find((delimiter) =>
    sample.some((line) => isHeader?.(line.split(delimiter).map((cell) => cell.replaceAll('"', "").trim()))),
  );
  if (headed) return headed;

  const unquoted = sample
    .map((line) => line.slice(0, SAMPLE_LENGTH))
    .join("\n")
    .replace(/(?<=^|[,;] ?)"[^"]*(?:""[^"]*)*"/gm, '""')
    .split("\n");
  // Labels often hold commas and semicolons, and hardly ever tabs.
  const tabbed = unquoted.filter((line) => line.trimStart().includes("\t")).length;
  if (2 * tabbed >= unquoted.length) return "\t";
  const agreement = (delimiter: string, least: number) =>
    commonest(unquoted.map((line) => line.split(delimiter).length).filter((cells) => cells >= least)).count;
  for (const least of [width, 2]) {
    const [commas, semicolons] = [agreement(",", least), agreement(";", least)];
    if (tabbed > 0 && tabbed >= Math.max(commas, semicolons)) return "\t";
    if (commas !== semicolons) return commas > semicolons ? "," : ";";
    if (commas > 0 && least > 1) {
      throw new InputError("both commas and semicolons could be the delimiter. Say which with --delimiter.", { file });
    }
  }
  return width === 1 ? "," : "\t";
}

/** The dialect of a table whose first lines with any text are `sample`. */
export function findDialect(sample: string[], shape: TableShape): Dialect {
  const delimiter = checkDelimiter(shape.delimiter) ?? findDelimiter(sample, shape);
  if (delimiter !== "\t") return { delimiter, quoted: true };
  // R's write.table, and pandas when asked, put quotes round every cell of text. That is no accident of the labels.
  const enclosed = (line: string) =>
    line.split("\t").every((cell) => /^(".*"|[\d.+-]*|true|false)$/i.test(cell.trim()));
  const quotes = (sample[0] ?? "").split("\t").filter((cell) => cell.startsWith('"')).length;
  return { delimiter, quoted: quotes >= shape.width && sample.every(enclosed) };
}
