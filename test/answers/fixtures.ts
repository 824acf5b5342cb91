import { Labels } from "../../src/core/labels.js";
import { Random } from "../../src/core/random.js";
import { distinctFacts } from "../../src/graph/fact-set.js";
import { Model } from "../../src/models/model.js";
import { emptyWeights } from "../../src/models/weights.js";
import { platform } from "../../src/node/platform.js";
import { chooseSettings } from "../../src/train/defaults.js";

const names = (prefix, count) => Labels.from(Array.from({ length: count }, (_, id) => `${prefix}${id}`));

export const triplesOf = (facts) =>
  Array.from({ length: facts.length / 3 }, (_, at) => Array.from(facts.subarray(3 * at, 3 * at + 3)));

/** Random weights, and random facts in which low ids are hubs. The last entity is in none. */
export function randomModel({
  model = "se",
  dim = 6,
  entityCount = 40,
  relationCount = 3,
  factCount = 90,
  seed = 0,
  options = {},
} = {}) {
  const random = new Random(seed, dim);
  const shape = { model, dim, entityCount, relationCount };
  const weights = emptyWeights(shape);
  for (const values of Object.values(weights)) values.forEach((_, at) => (values[at] = random.fraction() - 0.5));
  const entity = () => Math.floor(random.fraction() ** 2 * (entityCount - 1));
  const facts = distinctFacts(
    new Uint32Array(3 * factCount).map((_, at) => (at % 3 === 1 ? random.below(3) : entity())),
  );
  const settings = chooseSettings({ ...shape, factCount }, { model, dim }, 1);
  const labels = { entities: names("e", entityCount), relations: names("r", relationCount) };
  return new Model(platform, { ...labels, settings, weights, facts, heldOut: new Uint32Array(0) }, options);
}

/** An entity, moved by a direction's operator, in float64. */
export function moved({ weights, settings: { model, dim } }, entity, direction) {
  const x = Array.from(weights.entities.subarray(entity * dim, (entity + 1) * dim));
  const size = model === "se" ? dim * dim : dim;
  const p = weights.parameters.subarray(direction * size, (direction + 1) * size);
  if (model === "se")
    return x.map((_, column) => x.reduce((sum, value, row) => sum + value * p[row * dim + column], 0));
  if (model === "transe") return x.map((value, at) => value + p[at]);
  const half = dim / 2;
  return x.map((_, at) =>
    at < half ? x[at] * p[at] - x[at + half] * p[at + half] : x[at - half] * p[at] + x[at] * p[at - half],
  );
}

/** The paper's equation 4 as it is written: each fact of the support, with the log of its kernel. */
export function referenceTerms(model, [head, relation, tail], variance) {
  const gap = (a, b, direction) => {
    const [x, y] = [moved(model, a, direction), moved(model, b, direction)];
    return x.reduce((sum, value, at) => sum + (value - y[at]) ** 2, 0);
  };
  return triplesOf(model.facts)
    .filter(([h, r, t]) => r === relation && (h === head || t === tail))
    .map((fact) => ({
      fact,
      term: -(gap(head, fact[0], 2 * relation) + gap(tail, fact[2], 2 * relation + 1)) / (2 * variance),
    }));
}

export function referenceLogDensity(model, triple, variance) {
  const terms = referenceTerms(model, triple, variance).map(({ term }) => term);
  const most = Math.max(...terms);
  return terms.length === 0
    ? most
    : most + Math.log(terms.reduce((sum, term) => sum + Math.exp(term - most), 0) / terms.length);
}

/** People in groups. Each knows some of its own group, and likes some of the next. Split nine to one. */
export function groupFacts(groups = 12, size = 14) {
  const random = new Random(groups, size);
  const [kept, withheld] = [[], []];
  for (let a = 0; a < groups * size; a++) {
    for (let b = 0; b < groups * size; b++) {
      const step = (Math.floor(b / size) - Math.floor(a / size) + groups) % groups;
      if (a !== b && step < 2 && random.fraction() < 0.7)
        (random.below(10) ? kept : withheld).push([`p${a}`, ["knows", "likes"][step], `p${b}`]);
    }
  }
  return { kept, withheld };
}
