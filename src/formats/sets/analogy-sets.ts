import { InputError, LimitError } from "../../core/errors.js";
import type { Files, Source } from "../../core/io.js";
import { columns, hasRows, isBlank, type Layout, readSet, rowsOf, type SetFile, type SetOptions } from "./set-files.js";

/** a is to b as c is to any of the answers. */
export interface Analogy {
  given: [a: string, b: string, c: string];
  answers: string[];
}

export type WordPair = [string, string];

/** How well each pair shows the relation that the examples show. */
export interface RatedRelation {
  name: string;
  examples: WordPair[];
  rated: { pair: WordPair; rating: number }[];
}

export type AnalogySet = { sections: { name: string; questions: Analogy[] }[] } | { relations: RatedRelation[] };

/** Each pair of a relation is asked against every other. */
const MAX_PAIRS = 1000;

const QUESTION = columns(4, "four terms");
const PAIR = columns(2, "a word and its answers");

/**
 * Google's questions, and their DBpedia form. The second swaps the two middle terms, which leaves b − a + c, and so the
 * answer, as it was.
 */
const QUESTIONS: Layout<AnalogySet> = {
  fits: (file) => hasRows(file, QUESTION),
  parse: async (files) => ({ sections: (await Promise.all(files.map(questionSections))).flat() }),
};

async function questionSections(file: SetFile) {
  const sections = [{ name: file.title, questions: [] as Analogy[] }];
  let seen = 0;
  for (const { line, cells } of (await rowsOf(file, QUESTION)).rows) {
    for (; seen < line; seen++) {
      const heading = /^: (.*?)[\s,;]*$/.exec(file.lines[seen]);
      if (heading) sections.push({ name: heading[1], questions: [] });
    }
    sections.at(-1)!.questions.push({ given: [cells[0], cells[1], cells[2]], answers: [cells[3]] });
  }
  return sections.filter(({ questions }) => questions.length > 0);
}

/** BATS: a file a relation, with a word and its answers (`a/b/c`) on each line. */
const PAIRS: Layout<AnalogySet> = {
  fits: (file) => hasRows(file, PAIR),
  parse: async (files) => ({ sections: await Promise.all(files.map(pairSection)) }),
};

async function pairSection(file: SetFile) {
  const pairs = (await rowsOf(file, PAIR)).rows.map(({ cells: [word, answers] }) => ({
    word,
    answers: answers.includes("://") ? [answers] : answers.split(/\s*\/+\s*/),
  }));
  if (pairs.length > MAX_PAIRS) throw new LimitError(`${file.file}: a relation may have ${MAX_PAIRS} pairs at most.`);
  const questions = pairs.flatMap((example) =>
    pairs
      .filter((asked) => asked !== example)
      .map(({ word, answers }): Analogy => ({ given: [example.word, example.answers[0], word], answers })),
  );
  return { name: file.title, questions };
}

const RATED_PAIR = /^\s*(-?\d+(?:\.\d+)?)\s+"([^:"]+):([^:"]+)"\s*$/;

/** SemEval-2012 task 2: a file of ratings a relation, whose examples are in that relation's file of questions. */
const RATINGS: Layout<AnalogySet> = {
  fits: ({ lines }) => RATED_PAIR.test(lines.find((line) => !isBlank(line) && !line.startsWith("#")) ?? ""),
  parse(files, all) {
    const examples = new Map(all.flatMap(examplesIn));
    return { relations: files.map((file) => ratedRelation(file, examples)) };
  },
};

function examplesIn({ lines }: SetFile): [string, WordPair[]][] {
  const text = lines.join("\n");
  const [, number, letter, listed] = /^\s*Question (\d+)\((\w)\).*?word pairs:(.*?)What relation/s.exec(text) ?? [];
  if (!listed) return [];
  // Some lines hold two pairs, parted by a full stop or a space.
  const pairs = [...listed.matchAll(/([^\s:.,]+): ?([^\s:.,]+)/g)].map(([, x, y]): WordPair => [x, y]);
  return [[number + letter, pairs]];
}

function ratedRelation({ file, title, lines, badLines }: SetFile, known: Map<string, WordPair[]>): RatedRelation {
  const comments = lines.filter((line) => line.startsWith("#"));
  const name = /-(\d+[a-z])\b/.exec([...comments, title].join("\n"))?.[1] ?? title;
  const examples = known.get(name);
  if (!examples) {
    const reason = `the example pairs of relation ${name} are missing. Give the folder that also holds Phase1Questions-${name}.txt.`;
    throw new InputError(reason, { file });
  }
  const rated = lines.flatMap((text, at) => {
    const [, rating, x, y] = RATED_PAIR.exec(text) ?? [];
    if (rating) return { pair: [x, y] as WordPair, rating: Number(rating) };
    if (!isBlank(text) && !text.startsWith("#"))
      badLines.report('expected a rating and "x:y".', { file, line: at + 1 });
    return [];
  });
  return { name, examples, rated };
}

export function readAnalogySet(files: Files, source: Source, options: SetOptions) {
  const expected = "four terms a line, a word and its answers a line, or a folder of SemEval-2012 ratings";
  return readSet(files, source, options, [RATINGS, QUESTIONS, PAIRS], expected);
}
