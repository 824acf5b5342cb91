import { InputError } from "../../core/errors.js";
import { parseJson } from "../bytes/json-file.js";
import { type Lines, wholeText } from "../bytes/text.js";
import { TripleRecords } from "./triple-records.js";
import type { Reading } from "./triple-table.js";

/** One triple a line, as an array or an object. */
export async function readJsonLines(batches: AsyncIterable<Lines>, reading: Reading): Promise<void> {
  const records = new TripleRecords(reading);
  for await (const { first, lines } of batches) {
    for (let at = 0; at < lines.length; at++) {
      const text = lines[at].trim();
      if (text === "") continue;
      let record: unknown;
      try {
        record = JSON.parse(text);
      } catch (error) {
        reading.badLines.report(`not valid JSON (${(error as Error).message}).`, {
          file: reading.file,
          line: first + at,
        });
        continue;
      }
      records.add(record, first + at);
    }
  }
  records.finish();
}

/** One array of triples. Messages number its elements in place of lines. */
export async function readJsonArray(texts: AsyncIterable<string>, reading: Reading): Promise<void> {
  const { file } = reading;
  const advice = "Write one triple a line, whose faults are found by line.";
  const array = parseJson(file, (await wholeText(file, texts, "Write one triple a line.")).trim() || "[]", advice);
  if (!Array.isArray(array)) throw new InputError("expected a JSON array of triples, or one triple a line.", { file });
  const records = new TripleRecords({ ...reading, file: `${file} (element)` });
  array.forEach((record, at) => records.add(record, at + 1));
  records.finish();
}
