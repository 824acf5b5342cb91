import { expect, test } from "vitest";
import { Labels } from "../../src/core/labels.js";
import { Random } from "../../src/core/random.js";
import { complete } from "../../src/explorer/completion.js";
import { blend, framed, groupsOf, linksAmong, principalPlane, relax } from "../../src/explorer/map/layout.js";

const [CLUSTERS, SIZE, NEIGHBORS] = [6, 20, 8];
const COUNT = CLUSTERS * SIZE;
const clusterOf = (point) => Math.floor(point / SIZE);
const points = Array.from({ length: COUNT }, (_, point) => point);

test("the map brings neighbours together, and groups never span clusters", () => {
  const random = new Random(1);
  const neighbors = new Uint32Array(COUNT * NEIGHBORS).map(
    (_, at) => SIZE * clusterOf(Math.floor(at / NEIGHBORS)) + random.below(SIZE),
  );
  const places = new Float32Array(2 * COUNT).map(() => 8 * random.fraction());
  for (let pass = 0; pass < 300; pass++) relax(places, neighbors, 1 - pass / 300, random);
  const distance = (a, b) => Math.hypot(places[2 * a] - places[2 * b], places[2 * a + 1] - places[2 * b + 1]);
  const nearest = (point) => points.toSorted((a, b) => distance(point, a) - distance(point, b))[1];
  expect(points.filter((point) => clusterOf(nearest(point)) === clusterOf(point)).length).toBeGreaterThan(0.95 * COUNT);

  const groups = groupsOf(neighbors, COUNT);
  expect(new Set(points.map((point) => `${groups[point]} ${clusterOf(point)}`)).size).toBe(new Set(groups).size);
  expect(new Set(groups).size).toBeLessThan(2 * CLUSTERS);
});

test("the first plane follows the two widest directions", () => {
  const rows = Float32Array.from([-9, 0, 9].flatMap((wide) => [-2, 2].flatMap((narrow) => [5, narrow, wide])));
  const places = Array.from(framed(principalPlane(rows, 3)), (value) => Math.round(Math.abs(value)));
  expect(places).toEqual([1, 1, 1, 1, 0, 1, 0, 1, 1, 1, 1, 1]);
});

test("a row is blended with those that it is linked to, and facts that leave the map are left out", () => {
  const links = linksAmong(Uint32Array.of(4, 0, 2), 5, Uint32Array.of(0, 0, 1, 0, 0, 4, 3, 1, 2));
  expect([...links]).toEqual([1, 0]);
  expect(blend(Float32Array.of(3, 0, 0, 4, 0, 0), 2, links)).toEqual(Float32Array.of(0.6, 0.8, 0.6, 0.8, 0, 0));
});

test("one vector has a place", () => {
  expect([...framed(principalPlane(Float32Array.of(1, 2), 2))]).toEqual([0, 0]);
});

test("completion puts the exact label first, then beginnings, then the rest", () => {
  const labels = Labels.from(["bobcat", "cattle", "dog", "http://example.org/Cat", ":Cat_food"]);
  expect(complete(labels, "cat")).toEqual([3, 1, 4, 0]);
  expect(complete(labels, "cat f")).toEqual([4]);
});

test("labels that differ only in case can each be typed", () => {
  const labels = Labels.from(["Polish", "polish", "polished"]);
  expect(["polish", "Polish "].map((typed) => complete(labels, typed))).toEqual([
    [1, 0, 2],
    [0, 1, 2],
  ]);
});
