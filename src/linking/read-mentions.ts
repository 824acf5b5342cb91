import type { Input } from "../core/io.js";
import { readJsonFile } from "../formats/bytes/json-file.js";
import { checkSpans, type Span } from "./spans.js";

export async function readMentions(input: Input): Promise<Span[]> {
  return checkSpans(await readJsonFile(input, 'Give an array such as [{"start": 0, "end": 5}].'), { file: input.name });
}
