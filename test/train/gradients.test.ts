// The gradients that training follows, against finite differences of each loss in float64.
import { expect } from "vitest";
import { Random } from "../../src/core/random.js";
import { ARCHITECTURES } from "../../src/models/architectures.js";
import { computeGradients, planBatchScratch } from "../../src/train/batch-gradients.js";
import { CONSTRAINTS, crossEntropy, cubes, finiteDifferences, plus, SCORES, sum } from "../reference/graph-models.js";
import { expectNear, kernelTest, padded, times } from "../reference/workbench.js";

const MODELS = {
  se: { entities: "unitLength", parameters: "none" },
  transe: { entities: "unitLength", parameters: "none" },
  rotate: { entities: "unitLength", parameters: "unitCircle", isComplex: true },
  complex: { entities: "none", parameters: "none", isComplex: true },
};

/** Random weights for two relations, in float64 and in memory. */
function randomWeights(bench, model, entityCount, options) {
  const isMatrix = model === "se";
  const size = Math.sqrt(3 / bench.dim);
  const entities = bench.vectors(entityCount, size);
  const parameters = times(4, () => bench.vectors(isMatrix ? bench.dim : 1, isMatrix ? size : 1));
  const lines = isMatrix ? bench.width : 1;
  const resident = {
    ...ARCHITECTURES[model],
    rowBytes: bench.rowBytes,
    parameterBytes: lines * bench.rowBytes,
    entities: bench.rows(entities, options),
    parameters: bench.rows(
      parameters.flatMap((rows) => bench.square(rows, isMatrix)),
      options,
    ),
  };
  const readParameters = (at, count) =>
    times(count, (index) => bench.readRows(at + index * resident.parameterBytes, lines).slice(0, parameters[0].length));
  return { entities, parameters, resident, readParameters };
}

for (const [model, constraints] of Object.entries(MODELS)) {
  const score = SCORES[model];
  const options = { isComplex: constraints.isComplex, dims: model === "se" ? [1, 3, 10] : [1, 3, 50, 67] };

  kernelTest(
    `${model} takes steps of plain SGD on the hinge loss`,
    (bench) => {
      const weights = randomWeights(bench, model, 4, { writable: true });
      const { resident, readParameters } = weights;
      let { entities, parameters } = weights;
      // Anchor, answer, negative, direction. Each role is shared with another once, and the pairs go both ways.
      const examples = [
        [0, 1, 2, 0],
        [0, 2, 1, 0],
        [3, 3, 1, 3],
        [2, 0, 2, 1],
        [1, 3, 0, 2],
        [1, 0, 3, 2],
        [1, 2, 2, 2],
      ];
      let total = 0;
      for (const [anchor, answer, negative, direction] of examples) {
        const scoreOf = (id) => score(entities[anchor], parameters[direction], entities[id], parameters[direction ^ 1]);
        const hinge = () => Math.max(0, 1 - scoreOf(answer) + scoreOf(negative));
        if (hinge() === 0) continue;
        total += hinge();
        const [byEntity, byParameter] = finiteDifferences(hinge, [entities, parameters]);
        const step = (row, gradient, constraint) => CONSTRAINTS[constraint](plus(row, gradient, -1 / 64));
        entities = entities.map((row, id) =>
          [anchor, answer, negative].includes(id) ? step(row, byEntity[id], constraints.entities) : row,
        );
        parameters = parameters.map((rows, index) =>
          rows.map((row, at) =>
            step(row, byParameter[index][at], index === direction ? constraints.parameters : "none"),
          ),
        );
      }

      const { operator, comparator, movesCandidates, rowBytes, parameterBytes } = resident;
      const loss = bench.kernels.hingeSteps(
        operator,
        comparator,
        movesCandidates,
        resident.entities,
        rowBytes,
        resident.entityConstraint,
        resident.parameters,
        parameterBytes,
        resident.parameterConstraint,
        bench.words(examples.flat()),
        examples.length,
        1 / 64,
        bench.space(12 * bench.width),
      );
      expect(total).toBeGreaterThan(1);
      expectNear(loss, total, 1e-4);
      expectNear(
        [bench.readRows(resident.entities, 4), readParameters(resident.parameters, 4)],
        [entities, parameters],
        1e-5,
      );
    },
    options,
  );

  kernelTest(
    `${model} has the gradients of the softmax loss, with dropout${model === "complex" ? " and N3" : ""}`,
    (bench) => {
      const { entities, parameters, resident, readParameters } = randomWeights(bench, model, 9);
      const penalty = model === "complex" ? 0.125 : 0;
      const settings = { batch: 3, negatives: 8, samples: 1024, sharpness: 1.5, dropout: 0.25, penalty };
      // The second fact is a loop, the first's answers are drawn too, and one row pads the others to a panel.
      const [heads, drawn, tails] = [
        [0, 1, 0],
        [5, 2, 7, 0, 8],
        [2, 1, 4],
      ];
      const ids = [...heads, ...drawn, ...tails];
      const runs =
        model === "se"
          ? [{ relation: 1, first: 0, count: 3 }]
          : [
              { relation: 0, first: 0, count: 1 },
              { relation: 1, first: 1, count: 2 },
            ];
      const weights = times(2, () => bench.vector(8).map((value) => Math.fround(2 + value)));

      const scratch = {
        ...planBatchScratch(bench.layout, resident, settings),
        weights: weights.map((each) => bench.floats(each)),
      };
      const rowCount = padded(ids.length);
      const batch = {
        runs,
        size: 3,
        drawn: 5,
        ids: bench.words(times(rowCount, (row) => ids[row] ?? 0)),
        gradients: bench.space(rowCount * bench.width),
        parameterGradients: bench.space((2 * runs.length * resident.parameterBytes) / 4),
      };
      const loss = computeGradients(bench.machine, resident, settings, scratch, batch, new Random(1));

      // Each row of the batch has a gradient of its own, and a mask, which its copy in the scratch space shows.
      const rows = ids.map((id) => [...entities[id]]);
      const masks = bench.readRows(scratch.rows, ids.length).map((row) => row.map((value) => value && 1 / 0.75));
      const dropped = () => rows.map((row, at) => row.map((value, place) => value * masks[at][place]));
      const overQueries = (term) => () => {
        const kept = dropped();
        const facts = runs.flatMap(({ relation, first, count }) =>
          times(count, (at) => [relation, first + at, 8 + first + at]),
        );
        return sum(
          facts.map(
            ([relation, head, tail]) =>
              term(kept, head, 2 * relation, tail, 3) + term(kept, tail, 2 * relation + 1, head, 0),
          ),
        );
      };
      const entropy = overQueries((kept, anchor, direction, answer, firstRival) => {
        const scoreOf = (row) => score(kept[anchor], parameters[direction], kept[row], parameters[direction ^ 1]);
        const isRival = (row) => ids[row] !== ids[answer] && ids[row] !== ids[anchor];
        const rivals = weights[direction % 2].map((weight, at) => [
          scoreOf(firstRival + at),
          weight * isRival(firstRival + at),
        ]);
        return crossEntropy(scoreOf(answer), [...rivals, [scoreOf(anchor), Number(ids[anchor] !== ids[answer])]], 1.5);
      });
      const n3 = overQueries((kept, anchor, direction, answer) =>
        sum([kept[anchor], parameters[direction][0], kept[answer]].map(cubes)),
      );
      const used = runs.flatMap(({ relation }) => parameters.slice(2 * relation, 2 * relation + 2));
      const expected = finiteDifferences(() => entropy() + (penalty && penalty * n3()), [rows, used]);

      expectNear(loss, entropy(), 0.02);
      expectNear(
        [bench.readRows(batch.gradients, ids.length), readParameters(batch.parameterGradients, used.length)],
        expected,
        0.015,
      );
    },
    { ...options, dims: model === "se" ? [3, 10] : [1, 3, 18] },
  );
}
