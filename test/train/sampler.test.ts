import { expect, test } from "vitest";
import { Random } from "../../src/core/random.js";
import { Layout } from "../../src/kernels/layout.js";
import { Machine } from "../../src/kernels/machine.js";
import { planWeights } from "../../src/models/weights.js";
import { fillBatchTable, planBatchTable } from "../../src/train/batch-table.js";
import { mostBatchRows, Sampler } from "../../src/train/sampler.js";
import { randomModel, triplesOf } from "../answers/fixtures.js";
import { sum } from "../reference/graph-models.js";
import { expectNear, times } from "../reference/workbench.js";

/** Every batch of some epochs, over facts in which low ids are hubs. */
async function drawEpochs(model, entityCount, epochs) {
  const { facts, settings: defaults } = randomModel({ model, entityCount, factCount: 200 });
  const settings = { ...defaults, batch: 12, negatives: 32 };
  const layout = new Layout("The test", "");
  const resident = planWeights(layout, { model, dim: 2, entityCount, relationCount: 3 });
  const table = planBatchTable(layout, resident, settings.batch, facts.length / 3);
  const machine = await Machine.start(layout);
  fillBatchTable(machine, table, resident, facts, settings.batch, settings.seed);
  const sampler = new Sampler(machine, table, resident, settings, 0);
  const rows = mostBatchRows(settings);
  const drawBatch = (batch) => {
    const size = sampler.sizeOf(batch);
    const into = {
      ids: new Uint32Array(rows),
      relations: new Uint32Array(size),
      weights: times(2, () => new Float32Array(rows)),
    };
    return { ...into, size, drawn: sampler.draw(batch, size, new Random(batch), into) };
  };
  return {
    facts,
    epochs: times(epochs, (epoch) => times(table.batchCount, (at) => drawBatch(epoch * table.batchCount + at))),
  };
}

test.each(["se", "complex"])("each epoch of %s has every fact once, in new company", async (model) => {
  const { facts, epochs } = await drawEpochs(model, 60, 2);
  const [first, second] = epochs.map((batches) =>
    batches.map(({ ids, relations, size, drawn }) =>
      times(size, (row) => `${[ids[row], relations[row], ids[size + drawn + row]]}`),
    ),
  );
  for (const epoch of [first, second]) expect(epoch.flat().sort()).toEqual(triplesOf(facts).map(String).sort());
  expect(first.map(String).filter((batch) => second.map(String).includes(batch))).toEqual([]);
});

test.each(["se", "complex"].flatMap((model) => [9, 60].map((entityCount) => [model, entityCount])))(
  "the weighted negatives of %s stand for each of %i entities once",
  async (model, entityCount) => {
    const batches = (await drawEpochs(model, entityCount, 40)).epochs.flat();
    for (const side of [0, 1]) {
      const masses = times(entityCount, () => 0);
      for (const { ids, weights, size, drawn } of batches) {
        for (let at = 0; at < size + drawn; at++) {
          const row = side ? at : size + at;
          // A fact's own answer is a negative for all the batch's queries but one.
          const share = row < size || row >= size + drawn ? (size - 1) / size : 1;
          masses[ids[row]] += (share * weights[side][at]) / batches.length;
        }
      }
      expectNear(
        masses,
        masses.map(() => 1),
        0.25,
      );
      expectNear(sum(masses) / entityCount, 1, 0.03);
    }
  },
);
