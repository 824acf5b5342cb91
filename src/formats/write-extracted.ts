// Extracted facts as a file that the graph readers take: they ignore the sentence and the title.
import type { ExtractedFact } from "../text/facts.js";
import { type FactFormat, tripleFormatter } from "./write-graph.js";

const PIECE_CHARACTERS = 1 << 16;
const HEADER = "head\trelation\ttail\tsentence\ttitle\n";

/** A spreadsheet would run a cell that starts like a formula, and would join rows after an opening quote. */
const cell = (text = "") => text.replaceAll(/\p{Cc}/gu, " ").replace(/^(?=[-=+@"])/, "'");

function lineFormatter(format: FactFormat): (fact: ExtractedFact) => string {
  if (format === "jsonl") return (fact) => `${JSON.stringify(fact)}\n`;
  if (format === "tsv") {
    return ({ head, relation, tail, sentence, title }) =>
      `${[head, relation, tail, sentence, title].map(cell).join("\t")}\n`;
  }
  const triple = tripleFormatter({ format });
  return ({ head, relation, tail, sentence }) => `# ${cell(sentence)}\n${triple(head, relation, tail)}`;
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
