import { parquetMetadataAsync, parquetRead, parquetSchema } from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { InputError, KbvecError } from "../../core/errors.js";
import type { Input } from "../../core/io.js";
import { randomAccess } from "../bytes/random-access.js";
import { headerLayout, type Layout } from "../tables/columns.js";
import { cellOf } from "./triple-records.js";
import { type Reading, TripleRows } from "./triple-table.js";

/** Names that say no more than "first, second, third". */
const IN_ORDER = /^(h,r,t|s,p,o|(\D*)\d,\2\d,\2\d)(,|$)/i;

function layoutOf(names: string[], { file, columns }: Reading): Layout {
  const positional = columns !== undefined || IN_ORDER.test(names.join());
  const layout =
    headerLayout(names, columns) ?? (positional ? headerLayout(["head", "relation", "tail"], columns) : undefined);
  if (layout && Math.max(layout.head, layout.relation, layout.tail) < names.length) return layout;
  throw new InputError(
    `the columns are ${names.join(", ")}. Say which are the head, relation and tail with --columns.`,
    { file },
  );
}

/** Reads one row group at a time, and only the columns that it needs. Messages number rows in place of lines. */
export async function readParquetTriples(input: Input, reading: Reading, signal?: AbortSignal): Promise<void> {
  const access = randomAccess(input);
  const byteLength = await access.size();
  const slice = async (start: number, end = byteLength) => new Uint8Array(await access.slice(start, end)).buffer;
  const file = { byteLength, slice };
  const fail = (error: Error): never => {
    if (error instanceof KbvecError) throw error;
    throw new InputError(`the Parquet file ends early or is damaged (${error.message}).`, { file: input.name });
  };

  const metadata = await parquetMetadataAsync(file).catch(fail);
  const names = parquetSchema(metadata).children.map(({ element }) => element.name);
  const layout = layoutOf(names, reading);
  const wanted = [...new Set([layout.head, layout.relation, layout.tail, layout.truth])].filter(
    (at) => at < names.length,
  );
  const rows = new TripleRows(reading);
  const cells = names.map(() => "");
  let rowStart = 0;
  for (const group of metadata.row_groups) {
    signal?.throwIfAborted();
    const rowEnd = rowStart + Number(group.num_rows);
    const values = names.map((): unknown[] => []);
    await parquetRead({
      file,
      metadata,
      compressors,
      rowStart,
      rowEnd,
      columns: wanted.map((at) => names[at]),
      onChunk: (chunk) => {
        const column = values[names.indexOf(chunk.columnName)];
        for (let at = 0; at < chunk.columnData.length; at++)
          column[chunk.rowStart - rowStart + at] = chunk.columnData[at];
      },
    }).catch(fail);
    for (let row = rowStart; row < rowEnd; row++) {
      for (const at of wanted) cells[at] = cellOf(values[at][row - rowStart]);
      rows.add(cells, layout, row + 1);
    }
    rowStart = rowEnd;
  }
  rows.finish();
}
