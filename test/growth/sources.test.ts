import { expect, test } from "vitest";
import {
  accumulate,
  createVectors,
  evaluate,
  mergeVectors,
  readGraph,
  train,
  updateModel,
  updateVectors,
} from "../../src/node/index.js";
import { cosine } from "../indexing/fixtures.js";
import { file, labelledFacts } from "./fixtures.js";

const QUICK = { epochs: 1, dim: 8, threads: 1 };

const cities = () => file("a.tsv", "paris\tin\tfrance\nlyon\tin\tfrance\n");
const myths = () => file("b.csv", "paris,in,troy\nhelen,loves,paris\nfrance,near,spain\n");

test("equal labels are one entity, unless the sources are kept apart", async () => {
  const sources = [cities(), myths()];
  expect((await readGraph(sources)).entities.size).toBe(6);
  const apart = await readGraph(sources, { separate: true });
  expect(labelledFacts(apart)).toEqual([
    "paris@a in@a france@a",
    "lyon@a in@a france@a",
    "paris@b in@b troy@b",
    "helen@b loves@b paris@b",
    "france@b near@b spain@b",
  ]);
  expect((await readGraph(sources, { separate: ["x", "y"] })).entities.at(0)).toBe("paris@x");
  await expect(readGraph([cities(), cities()], { separate: true })).rejects.toThrow("tag of its own");
});

test("an alignment joins entities of sources that are kept apart", async () => {
  const alignment = file("same.tsv", "france\tfrance\nlyon@a\tlugdunum\nnobody\tnothing\n");
  const graph = await readGraph([cities(), myths()], { separate: true, alignment });
  expect(graph.report.unaligned).toBe(2);
  const model = await train(graph, QUICK);
  expect(labelledFacts(model)).toContain("france@a near@b spain@b");
  expect(await model.vector("france@b")).toEqual(await model.vector("france@a"));
  expect(await model.vector("paris@b")).not.toEqual(await model.vector("paris@a"));
  await expect(readGraph(cities(), { alignment: [["x", "y"]] })).rejects.toThrow("no row of the alignment");
});

test("an update's alignment finds the model's entities without their tags", async () => {
  const model = await train(await readGraph([cities(), myths()], { separate: true }), QUICK);
  const alignment = [
    ["lyon", "lyon"],
    ["ilion", "troy"],
  ];
  const graph = await readGraph(file("c.tsv", "lyon\tnear\tilion\n"), { separate: true, alignment, alignWith: model });
  expect(graph.report.unaligned).toBe(0);
  expect(labelledFacts(await updateModel(model, graph)).at(-1)).toBe("lyon@a near@c troy@b");
});

const home = (who, city) => file(`${who}.ttl`, `<${who}> <home> [ a <Address> ; <city> <${city}> ] .`);

test("a later file's blank nodes are its own, and the same file's are found again", async () => {
  const [ann, bob] = [home("ann", "paris"), home("bob", "rome")];
  const links = (model) => labelledFacts(model).filter((fact) => !fact.endsWith("Address"));
  const old = await train(ann, QUICK);
  const grown = await updateModel(old, bob);
  expect(links(grown).sort()).toEqual(links(await train([ann, bob], QUICK)).sort());
  expect(links(grown)).toContain("bob home _:[1]@2");
  for (const again of [ann, bob, [ann, bob]]) expect(await updateModel(grown, again)).toBe(grown);
  expect(labelledFacts(await updateModel(grown, [], { retract: bob }))).toEqual(labelledFacts(old));
  expect(links(await updateModel(grown, [["cy", "home", "_:[1]"]]))).toContain("cy home _:[1]");
});

test("blank nodes stay apart among accumulated vectors too", async () => {
  const graphs = [home("ann", "paris"), home("bob", "rome")];
  const vectorsOf = (graph) => accumulate([], { method: "plain", dim: 8, threads: 1, graph });
  const [first, whole] = await Promise.all([graphs[0], graphs].map(vectorsOf));
  const grown = await updateVectors(first, [], { graph: graphs[1] });
  expect(new Set(grown.labels)).toEqual(new Set(whole.labels));
  for (const graph of graphs) expect(await updateVectors(grown, [], { graph })).toBe(grown);
  const second = await vectorsOf(file("cy.ttl", "<cy> <owns> [] ."));
  await expect(mergeVectors([first, second])).rejects.toThrow("blank node _:[1]");
});

test("a placeholder or another column of an alignment merges nothing", async () => {
  const read = (text) => readGraph([cities(), myths()], { alignment: file("same.tsv", text) });
  const graph = await read("paris\tN/A\nlyon\tN/A\nhelen\t-\ntroy\tilion\n");
  expect(graph.report.unaligned).toBe(4);
  expect((await train(graph, QUICK)).entities.size).toBe(6);
  await expect(read("paris\towl:sameAs\ttroy\nlyon\towl:sameAs\thelen\n")).rejects.toThrow("as one more graph");
  const chain = Array.from({ length: 9 }, (_, at) => [`e${at}`, "before", `e${at + 1}`]);
  const alignment = chain.map(([head]) => [head, "1.0"]);
  await expect(readGraph(chain, { alignment })).rejects.toThrow('"1.0" is no entity');
});

test.each([false, true])("owl:sameAs merges a chain into its first entity (separate: %s)", async (separate) => {
  const turtle = `@prefix owl: <http://www.w3.org/2002/07/owl#> .
    <http://x/Lutetia> owl:sameAs <http://x/Q90> . <http://x/Q90> owl:sameAs <paris> .
    <http://x/Lutetia> <http://x/on> <http://x/Seine> .`;
  const graph = await readGraph([cities(), file("c.ttl", turtle)], { separate });
  const [a, c] = separate ? ["@a", "@c"] : ["", ""];
  const model = await train(graph, QUICK);
  if (!separate)
    expect(labelledFacts(model)).toEqual(["paris in france", "lyon in france", "paris http://x/on http://x/Seine"]);
  expect(await model.vector(`http://x/Lutetia${c}`)).toEqual(await model.vector(`paris${a}`));
  const asked = await readGraph([[`http://x/Lutetia${c}`, `in${a}`, `france${a}`]]);
  expect(await evaluate(model, asked)).toMatchObject({ skipped: 0, seen: 1 });
  expect((await train(graph, { ...QUICK, sameAs: false })).relations.size).toBe(3);
  expect(graph.entities.aliasesOf(0)).toEqual([]);
});

test.each([4, 40])("entities start from vectors of %i dimensions, with their angles kept", async (dim) => {
  const axis = (at, tilt = 0) =>
    Array.from({ length: dim }, (_, column) => (column === at ? 1 : column === 1 ? tilt : 0));
  const startFrom = await createVectors([
    [":paris", axis(dim - 1)],
    [":lyon", axis(dim - 1, 0.1)],
    ["france", axis(0)],
  ]);
  const model = await train(await readGraph(cities()), { ...QUICK, rate: 1e-6, startFrom });
  const [paris, lyon, france] = await Promise.all(["paris", "lyon", "france"].map((label) => model.vector(label)));
  expect(cosine(paris, lyon)).toBeGreaterThan(0.9);
  expect(Math.abs(cosine(paris, france))).toBeLessThan(0.3);
  await expect(train(await readGraph([["x", "y", "z"]]), { ...QUICK, startFrom })).rejects.toThrow(
    "none of the graph's",
  );
});
