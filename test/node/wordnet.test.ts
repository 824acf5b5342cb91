import { expect, test } from "vitest";
import { auditGraph, readGraph } from "../../src/node/api/graphs.js";
import { triplesOf } from "../formats/graph-fixtures.js";

test("the built-in graph has the paper's relations and labels, and a fair split", async () => {
  const graph = await readGraph("wordnet");
  const held = { duplicates: 0, unseenFacts: 0 };
  expect(await auditGraph(graph)).toMatchObject({
    entities: 45_023,
    relations: 11,
    triples: 144_550,
    valid: { facts: 2000, ...held },
    test: { facts: 4000, ...held },
  });
  const facts = [graph.facts, graph.valid, graph.test].flatMap((split) => triplesOf(graph, split).map(String));
  expect(facts).toContain("door_1,has_part,lock_1");
  expect(facts).toContain("brain_1,type_of,neural_structure_1");
  const found = ["car_1", "tennis_1"].map((typed) => graph.entities.at(graph.entities.resolve(typed, "entity")));
  expect(found).toEqual(["auto_1", "lawn_tennis_1"]);
});
