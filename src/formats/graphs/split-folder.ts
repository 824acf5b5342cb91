import { InputError } from "../../core/errors.js";
import type { Source } from "../../core/io.js";
import { baseName, uncompressedName } from "../bytes/file-names.js";
import { formatOfName } from "./graph-formats.js";

export type Split = "train" | "valid" | "test";

/** Splits that are named one by one. */
export interface SplitFiles {
  train?: Source;
  valid?: Source;
  test?: Source;
}

/** The files of a folder of splits. */
export interface SplitFolder extends SplitFiles {
  /** False triples that go with a split, as CoDEx gives them. */
  negatives: Partial<Record<Split, string>>;
  names: string[];
}

export const SPLIT_WORDS = { train: "train|training", valid: "valid|dev|val|validation", test: "test|testing" };
const NAMES = /^((entity|relation)[-_]?)?names$|^(entity|relation)2(text|name)$/;

/** Tells the splits among a folder's entries by their names: `train.txt`, `dev.tsv.gz`, `wn18-test.csv`. */
export function findSplits(folder: string, paths: readonly string[]): SplitFolder {
  const entries = paths.flatMap((path) => {
    const name = uncompressedName(baseName(path));
    // Hidden files and the locks that office programs leave are no data.
    const data = !/^[.~]/.test(name) && (formatOfName(name) || /^[^.]*$|\.txt$/i.test(name));
    return data ? [{ path, stem: name.replace(/\.\w+$/, "").toLowerCase() }] : [];
  });
  const matching = (pattern: RegExp) => entries.filter(({ stem }) => pattern.test(stem)).map(({ path }) => path);

  function only(split: Split, suffix = ""): string | undefined {
    const word = `(${SPLIT_WORDS[split]})${suffix}`;
    const exact = matching(new RegExp(`^${word}$`));
    const found = exact.length > 0 ? exact : matching(new RegExp(`(^|[-_. ])${word}([-_](triples|facts))?$`));
    if (found.length < 2) return found[0];
    throw new InputError(
      `there is more than one ${split} file (${found.join(", ")}). Keep one, or name the file itself.`,
      { file: folder },
    );
  }

  const train = only("train");
  if (!train) {
    throw new InputError(
      "a folder of splits needs a training file, such as train.tsv. To read other files, name them.",
      { file: folder },
    );
  }
  const negatives = { valid: only("valid", "[-_]negatives"), test: only("test", "[-_]negatives") };
  return { train, valid: only("valid"), test: only("test"), negatives, names: matching(NAMES) };
}
