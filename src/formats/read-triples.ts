import type { Input } from "../core/io.js";
import type { GraphFormat } from "./graph-formats.js";
import { readLines } from "./text.js";
import { readDelimitedTriples, type Reading } from "./triple-table.js";

export interface FileReading extends Reading {
  format?: GraphFormat;
  encoding?: string;
  /** What relative IRIs are resolved against. */
  base?: string;
  /** Counts files from 0, to keep their blank nodes apart. */
  scope: number;
  /** Called for each statement that is left out because its object is no entity. `name` is set by `rdfs:label`. */
  onLiteral(subject: string, name?: { text: string; language: string }): void;
}

/** Adds one file's triples to the collector, whatever its format. */
export async function readTriples(input: Input, reading: FileReading): Promise<void> {
  await readDelimitedTriples(readLines(input, reading), reading);
}
