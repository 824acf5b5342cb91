// Writes a graph of any size with structure that can be learnt. Its memory does not grow with the graph.
import { closeSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";

const USAGE = `node bench/generate.js OUT --entities N --facts N [options]
  --relations N  default: 20
  --skew S       the exponent of Zipf's law for relations and hubs; 0 is even (default: 1)
  --seed N       default: 0
  --held N       makes OUT a folder of splits, with N more facts each for validation and test`;

// Entities lie in communities, and each is of one kind. A relation leads to one kind, mostly within the community.
const COMMUNITY = 16;
const KINDS = 4;
const LOCAL_SHARE = 0.8;
/** A prime above any count of entities, so that its multiples visit them all. */
const STRIDE = 2_654_435_761;

/** A linear congruential generator, of which the high bits count. */
function uniform(seed) {
  let state = Math.imul(seed + 1, STRIDE);
  return () => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32;
}

/** Draws below `count`, by the inverse of a continuous power law's distribution. */
function zipf(count, skew, random) {
  if (skew === 1) return () => Math.floor(Math.exp(random() * Math.log(count + 1))) - 1;
  const range = (count + 1) ** (1 - skew) - 1;
  return () => Math.floor((1 + random() * range) ** (1 / (1 - skew))) - 1;
}

class FactFile {
  #bytes = Buffer.alloc(2 ** 20);
  #length = 0;

  constructor(path) {
    this.file = openSync(path, "w");
  }

  #label(letter, id, end) {
    let digits = 1;
    for (let limit = 10; limit <= id; limit *= 10) digits++;
    this.#bytes[this.#length] = letter.charCodeAt(0);
    for (let at = digits, rest = id; at > 0; at--, rest = (rest / 10) | 0) {
      this.#bytes[this.#length + at] = 48 + (rest % 10);
    }
    this.#bytes[this.#length + digits + 1] = end.charCodeAt(0);
    this.#length += digits + 2;
  }

  #flush() {
    writeFileSync(this.file, this.#bytes.subarray(0, this.#length));
    this.#length = 0;
  }

  add(head, relation, tail) {
    if (this.#length > this.#bytes.length - 64) this.#flush();
    this.#label("e", head, "\t");
    this.#label("r", relation, "\t");
    this.#label("e", tail, "\n");
  }

  close() {
    this.#flush();
    closeSync(this.file);
  }
}

/** Writes exactly `facts` distinct facts, with every entity the head of at least one. Returns `out`. */
export function generateGraph(out, { entities, facts, relations = 20, skew = 1, seed = 0, held = 0 }) {
  const isWhole = [entities, facts, relations, seed, held].every((count) => Number.isInteger(count) && count >= 0);
  const isPossible = entities >= COMMUNITY && facts >= entities && facts + 2 * held <= entities ** 2 / 8;
  if (!(isWhole && isPossible && relations > 0 && skew >= 0)) {
    throw new RangeError(
      `Give at least ${COMMUNITY} entities, and from one fact for each up to an eighth of all pairs.`,
    );
  }
  if (held > 0) mkdirSync(out, { recursive: true });
  const paths = held > 0 ? ["train", "valid", "test"].map((split) => join(out, `${split}.tsv`)) : [out];
  const splits = paths.map((path, split) => ({ file: new FactFile(path), count: split === 0 ? facts : held }));

  const random = uniform(seed);
  const [drawRelation, drawHub] = [relations, Math.floor(entities / KINDS)].map((count) => zipf(count, skew, random));
  const drawTail = (head, kind) =>
    random() < LOCAL_SHARE
      ? head - (head % COMMUNITY) + KINDS * Math.floor((random() * COMMUNITY) / KINDS) + kind
      : KINDS * drawHub() + kind;

  const taken = new Set();
  for (let visited = 0, head = 0; visited < entities; visited++, head = (head + STRIDE) % entities) {
    taken.clear();
    for (const { file, count } of splits) {
      let left = Math.floor(((visited + 1) * count) / entities) - Math.floor((visited * count) / entities);
      for (let misses = 0; left > 0;) {
        const relation = drawRelation();
        // A head that has used up its likely tails takes any.
        const tail = misses < 8 ? drawTail(head, relation % KINDS) : Math.floor(random() * entities);
        const key = tail * relations + relation;
        if (tail >= entities || tail === head || taken.has(key)) {
          misses++;
          continue;
        }
        taken.add(key);
        file.add(head, relation, tail);
        left--;
        misses = 0;
      }
    }
  }
  for (const { file } of splits) file.close();
  return out;
}

if (import.meta.main) {
  const names = ["entities", "facts", "relations", "skew", "seed", "held"];
  const options = Object.fromEntries(names.map((name) => [name, { type: "string" }]));
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  if (positionals.length !== 1) {
    console.error(USAGE);
    process.exit(2);
  }
  generateGraph(positionals[0], Object.fromEntries(Object.entries(values).map(([name, text]) => [name, Number(text)])));
}
