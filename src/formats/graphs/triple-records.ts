import { toLabel } from "../../core/spelling.js";
import { headerLayout, type Layout } from "../tables/columns.js";
import { type Reading, TripleRows } from "./triple-table.js";

const IN_ORDER: Layout = { head: 0, relation: 1, tail: 2, truth: 3, truthNamed: false, width: Infinity };

/** A value as a label. Empty for one that cannot be a label without loss, such as an object or a rounded number. */
export function cellOf(value: unknown): string {
  if (typeof value === "string") return value.isWellFormed() ? toLabel(value) : "";
  if (typeof value === "number") return Math.abs(value) <= Number.MAX_SAFE_INTEGER ? String(value) : "";
  return typeof value === "bigint" || typeof value === "boolean" ? String(value) : "";
}

/** Turns JavaScript values into triples: arrays in the order of the roles, or objects whose keys name them. */
export class TripleRecords {
  readonly #reading: Reading;
  readonly #rows: TripleRows;
  /** The last object's keys and what they gave, since the next is likely to have the same. */
  #keys: string[] = [];
  #layout?: Layout;

  constructor(reading: Reading) {
    this.#reading = reading;
    this.#rows = new TripleRows(reading);
  }

  add(record: unknown, line: number): void {
    const { file, collector, badLines, columns } = this.#reading;
    const layout = this.#layoutOf(record);
    if (!layout) {
      const keys = columns?.join(", ") ?? "head, relation and tail";
      return badLines.report(`expected an array of three labels, or an object with the keys ${keys}.`, { file, line });
    }
    const values = Object.values(record as object);
    const cells = values.map(cellOf);
    for (const role of ["head", "relation", "tail"] as const) {
      const value = values[layout[role]] ?? "";
      if (cells[layout[role]] || (typeof value === "string" && value.trim() === "")) continue;
      return badLines.report(`the ${role} must be well-formed text, or a number below 2^53.`, { file, line });
    }
    const truth = values[layout.truth];
    if (truth !== undefined && typeof truth !== "boolean") return this.#rows.add(cells, layout, line);
    // Unlike a cell of text, a boolean is a mark whatever the other rows hold.
    const row = collector.count;
    this.#rows.add(
      cells,
      layout === IN_ORDER && truth === undefined ? layout : { ...layout, truth: -1, truthNamed: false },
      line,
    );
    if (truth !== undefined && collector.count > row) collector.mark(row, truth);
  }

  finish(): void {
    this.#rows.finish();
  }

  #layoutOf(record: unknown): Layout | undefined {
    const { columns } = this.#reading;
    if (Array.isArray(record)) return columns ? headerLayout(["head", "relation", "tail"], columns) : IN_ORDER;
    if (typeof record !== "object" || record === null) return undefined;
    const keys = Object.keys(record);
    if (keys.length !== this.#keys.length || keys.some((key, at) => key !== this.#keys[at])) {
      [this.#keys, this.#layout] = [keys, headerLayout(keys, columns)];
    }
    return this.#layout;
  }
}
