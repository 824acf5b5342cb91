// Places vectors in a plane: by their principal components first, and then so that neighbours lie together.
import { clamp } from "../../core/numbers.js";
import { Random } from "../../core/random.js";

const SAMPLED_ROWS = 2000;
const POWER_STEPS = 20;
/** The spread at which the forces below start well. */
const SPREAD = 4;
const REPULSIONS = 2;
const MOST_FORCE = 4;
const VOTES = 6;
const FRINGE = 0.1;

/**
 * Each row plus those of the entities that share a fact with it, at unit length. In a sparse graph only an entity's
 * first few neighbours mean anything, and a map of the bare vectors is noise. `links` holds pairs of rows.
 */
export function blend(rows: Float32Array, dim: number, links: Uint32Array): Float32Array {
  const sums = rows.slice();
  for (let end = 0; end < links.length; end++) {
    const [to, from] = [links[end] * dim, links[end ^ 1] * dim];
    for (let at = 0; at < dim; at++) sums[to + at] += rows[from + at];
  }
  for (let row = 0; row < sums.length; row += dim) {
    let square = 0;
    for (let at = row; at < row + dim; at++) square += sums[at] ** 2;
    const length = Math.sqrt(square) || 1;
    for (let at = row; at < row + dim; at++) sums[at] /= length;
  }
  return sums;
}

/** The ends of the facts that join two of the `ids`, as places in that list. */
export function linksAmong(ids: Uint32Array, entityCount: number, facts: Uint32Array): Uint32Array {
  const points = new Int32Array(entityCount).fill(-1);
  ids.forEach((id, point) => (points[id] = point));
  const links = new Uint32Array((2 * facts.length) / 3);
  let count = 0;
  for (let at = 0; at < facts.length; at += 3) {
    links[count] = points[facts[at]];
    links[count + 1] = points[facts[at + 2]];
    if (points[facts[at]] >= 0 && points[facts[at + 2]] >= 0) count += 2;
  }
  return links.subarray(0, count);
}

/** x and y of each row. */
export function principalPlane(rows: Float32Array, dim: number): Float32Array {
  const count = rows.length / dim;
  const step = Math.ceil(count / SAMPLED_ROWS);
  const sample = Array.from({ length: Math.ceil(count / step) }, (_, at) => at * step * dim);
  const mean = new Float64Array(dim).map(
    (_, at) => sample.reduce((sum, row) => sum + rows[row + at], 0) / sample.length,
  );
  const along = (row: number, axis: Float64Array) => {
    let sum = 0;
    for (let at = 0; at < dim; at++) sum += (rows[row + at] - mean[at]) * axis[at];
    return sum;
  };
  const random = new Random(0);
  const places = new Float32Array(2 * count);
  let first = new Float64Array(dim);
  for (const coordinate of [0, 1]) {
    let axis = mean.map(() => random.fraction() - 0.5);
    for (let power = 0; power < POWER_STEPS; power++) {
      const next = new Float64Array(dim);
      for (const row of sample) {
        const weight = along(row, axis);
        for (let at = 0; at < dim; at++) next[at] += weight * (rows[row + at] - mean[at]);
      }
      const overlap = next.reduce((sum, value, at) => sum + value * first[at], 0);
      const rest = next.map((value, at) => value - overlap * first[at]);
      const length = Math.hypot(...rest) || 1;
      axis = rest.map((value) => value / length);
    }
    const deviation = Math.sqrt(sample.reduce((sum, row) => sum + along(row, axis) ** 2, 0) / sample.length) || 1;
    // The jitter parts equal vectors, between which there would be no force.
    for (let row = 0; row < count; row++) {
      places[2 * row + coordinate] = (SPREAD * along(row * dim, axis)) / deviation + 1e-3 * random.fraction();
    }
    first = axis;
  }
  return places;
}

/**
 * One pass of UMAP's descent: each point is drawn to its neighbours, and pushed from some others at random. The kernel
 * is 1 / (1 + distance³), whose flat top leaves room for labels. `neighbors` lists equally many for each point, nearest
 * first.
 */
export function relax(places: Float32Array, neighbors: Uint32Array, rate: number, random: Random): void {
  const count = places.length / 2;
  const each = neighbors.length / count;
  const clipped = (force: number) => rate * clamp(force, -MOST_FORCE, MOST_FORCE);
  for (let point = 0; point < count; point++) {
    let [x, y] = [places[2 * point], places[2 * point + 1]];
    for (let rank = 0; rank < each; rank++) {
      // Farther neighbours take part less often.
      if (random.fraction() * (rank + 3) > 3) continue;
      const near = 2 * neighbors[point * each + rank];
      const dx = places[near] - x;
      const dy = places[near + 1] - y;
      const distance = Math.sqrt(dx * dx + dy * dy);
      const pull = (rate * distance) / (1 + distance * distance * distance);
      x += pull * dx;
      y += pull * dy;
      places[near] -= pull * dx;
      places[near + 1] -= pull * dy;
      for (let draw = 0; draw < REPULSIONS; draw++) {
        const far = 2 * random.below(count);
        const awayX = x - places[far];
        const awayY = y - places[far + 1];
        const square = awayX * awayX + awayY * awayY;
        const push = far === 2 * point ? 0 : 2 / ((0.01 + square) * (1 + square * Math.sqrt(square)));
        x += clipped(push * awayX);
        y += clipped(push * awayY);
      }
    }
    places[2 * point] = x;
    places[2 * point + 1] = y;
  }
}

/** Groups by label propagation: each point takes the commonest group of its neighbours. They are numbered by size. */
export function groupsOf(neighbors: Uint32Array, count: number): Uint32Array {
  const each = neighbors.length / count;
  const groups = new Uint32Array(count).map((_, point) => point);
  const votes = new Float32Array(count);
  for (let round = 0; round < VOTES; round++) {
    for (let point = 0; point < count; point++) {
      const own = neighbors.subarray(point * each, (point + 1) * each);
      let best = groups[point];
      for (const other of own) if (++votes[groups[other]] > votes[best]) best = groups[other];
      for (const other of own) votes[groups[other]] = 0;
      groups[point] = best;
    }
  }
  for (const group of groups) votes[group]++;
  const numbers = new Uint32Array(count);
  [...new Set(groups)].sort((a, b) => votes[b] - votes[a]).forEach((group, number) => (numbers[group] = number));
  return groups.map((group) => numbers[group]);
}

/** The places from −1 to 1. Strays are drawn into a narrow fringe, so that they do not shrink the rest. */
export function framed(places: Float32Array): Float32Array {
  const count = places.length / 2;
  const strays = Math.floor(count / 100);
  const spans = [0, 1].map((axis) => {
    const sorted = new Float32Array(count).map((_, point) => places[2 * point + axis]).sort();
    return [sorted[strays], sorted[count - 1 - strays]];
  });
  return places.map((value, at) => {
    const [least, most] = spans[at % 2];
    const scaled = (2 * value - least - most) / (most - least || 1);
    const beyond = Math.max(0, Math.abs(scaled) - 1);
    return (scaled - Math.sign(scaled) * (beyond - FRINGE * Math.tanh(beyond / FRINGE))) / (1 + FRINGE);
  });
}
