import { ByteWriter, ParquetWriter, type SchemaElement } from "hyparquet-writer";
import { type LabelledRows, rowBatches } from "./labelled-rows.js";

const ROW_GROUP_FLOATS = 2 ** 17;

const VECTOR_SCHEMA: SchemaElement[] = [
  { name: "vector", repetition_type: "REQUIRED", converted_type: "LIST", num_children: 1 },
  { name: "list", repetition_type: "REPEATED", num_children: 1 },
  { name: "element", repetition_type: "REQUIRED", type: "FLOAT" },
];

/** The library takes plain arrays, and `Array.from` is slow at making them. */
function toArray(row: Float32Array): number[] {
  const values = [];
  for (let at = 0; at < row.length; at++) values.push(row[at]);
  return values;
}

/** A row a label: `label`, the table's other columns, and `vector`, a list of float32. */
export function* parquetChunks(table: LabelledRows): Generator<Uint8Array> {
  const columns = Object.entries({ label: table.label, ...table.columns });
  const schema: SchemaElement[] = [
    { name: "root", num_children: columns.length + 1 },
    ...columns.map(([name, values]): SchemaElement => ({
      name,
      repetition_type: "REQUIRED",
      ...(typeof values(0) === "number" ? { type: "DOUBLE" } : { type: "BYTE_ARRAY", converted_type: "UTF8" }),
    })),
    ...VECTOR_SCHEMA,
  ];
  const writer = new ByteWriter();
  const drain = () => {
    const bytes = writer.getBytes().slice();
    writer.index = 0;
    return bytes;
  };
  const file = new ParquetWriter({ writer, schema });
  for (const batch of rowBatches(table, ROW_GROUP_FLOATS)) {
    const vectors = batch.map((index) => toArray(table.row(index)));
    file.write({
      rowGroupSize: batch.length,
      columnData: [
        ...columns.map(([name, values]) => ({ name, data: batch.map((index) => values(index)) })),
        // Learnt floats neither repeat nor compress.
        { name: "vector", data: vectors, encoding: "PLAIN", codec: "UNCOMPRESSED", statistics: false },
      ],
    });
    yield drain();
  }
  file.finish();
  yield drain();
}
