import { expect, test, vi } from "vitest";
import { Random } from "../../src/core/random.js";
import { randomModel } from "../answers/fixtures.js";

const ENTITIES = 2500;

/** Each changes a random model's entities. */
const TABLES = {
  "of random rows": () => {},
  "whose rows repeat": (rows, dim) => rows.forEach((_, at) => (rows[at] = rows[at % (7 * dim)])),
  "whose rows differ only by rounding": (rows, dim) =>
    rows.forEach((value, at) => (rows[at] = at < dim ? 1000 * value : rows[at % dim] + 1e-3 * value)),
  "of zeros": (rows) => rows.fill(0),
};

test.each(Object.keys(TABLES))("ceilings lose no answer in a table %s", async (kind) => {
  const random = new Random(1);
  for (const dim of [17, 50, 64]) {
    const model = randomModel({ model: "se", dim, entityCount: ENTITIES });
    TABLES[kind](model.weights.entities, dim);
    const engine = await model.engine();
    const fetch = vi.spyOn(engine, "fetch");
    // Enough questions for the tables of moved entities to fill, and take over.
    for (let question = 0; question < 16; question++) {
      const [anchor, direction, top] = [random.below(ENTITIES), question % 2, 1 + random.below(30)];
      const ranked = Array.from(engine.scoreEntities(anchor, direction), (score, id) => ({ id, score }));
      ranked.sort((a, b) => b.score - a.score || a.id - b.id);
      const hidden = ranked.splice(1, question).map(({ id }) => id);
      fetch.mockClear();
      expect(engine.bestAnswers(anchor, direction, top, hidden)).toEqual(ranked.slice(0, top));
      if (question === 0) expect(fetch.mock.calls.length).toBeGreaterThan(1);
      if (question === 15) expect(fetch).toHaveBeenCalledOnce();
    }
  }
});

test("tables of moved entities give way to newer ones", async () => {
  const engine = await randomModel({ model: "se", entityCount: 300, relationCount: 7 }).engine();
  const random = new Random(2);
  const first = [];
  for (let question = 0; question < 300; question++) {
    const direction = random.below(14);
    const answers = engine.bestAnswers(5, direction, 3);
    expect(answers).toEqual((first[direction] ??= answers));
  }
});
