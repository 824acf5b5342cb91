// Extracted facts as a file that the graph readers take: they ignore the sentence and the title.
import type { ExtractedFact } from "../../text/facts.js";
import { guardProse } from "../tables/spreadsheet.js";
import { type FactFormat, tripleFormatter } from "./write-graph.js";

const PIECE_CHARACTERS = 1 << 16;
const HEADER = "head\trelation\ttail\tsentence\ttitle\n";

function lineFormatter(format: FactFormat): (fact: ExtractedFact) => string {
  if (format === "jsonl") return (fact) => `${JSON.stringify(fact)}\n`;
  const lineOf = tripleFormatter({ format });
  return ({ head, relation, tail, sentence, title = "" }) => {
    const line = lineOf(head, relation, tail);
    if (format === "ntriples") return `# ${guardProse(sentence)}\n${line}`;
    return `${line.slice(0, -1)}\t${guardProse(sentence)}\t${guardProse(title)}\n`;
  };
}

export async function* encodeExtracted(facts: AsyncIterable<ExtractedFact>, format: FactFormat) {
  const lineOf = lineFormatter(format);
  let text = format === "tsv" ? HEADER : "";
  for await (const fact of facts) {
    text += lineOf(fact);
    if (text.length < PIECE_CHARACTERS) continue;
    yield new TextEncoder().encode(text);
    text = "";
  }
  yield new TextEncoder().encode(text);
}
