// The entities that a scan ranks: all in the kernels' memory at once, or a slab at a time.
import { lowerBound } from "../core/arrays.js";
import { stretchOf } from "../core/floats.js";
import type { Queries } from "../graph/queries.js";
import type { Layout } from "../kernels/layout.js";
import type { Machine } from "../kernels/machine.js";
import { notFinite } from "./not-finite.js";
import {
  areFinite,
  isHeldWhole,
  planWeights,
  putEntities,
  putParameters,
  type Resident,
  type Shape,
  type StoredWeights,
} from "./weights.js";

const SLAB_BYTES = 2 ** 24;

/** Consecutive entities, which lie in the first rows of the resident table. */
export interface Slab {
  firstId: number;
  count: number;
}

export interface Candidates {
  resident: Resident;
  entityCount: number;
  /** The resident row of an entity that a query names. */
  rowOf(id: number): number;
  /** Brings each slab into memory in turn. */
  slabs(machine: Machine): Iterable<Slab>;
}

/** Weights that are in memory already, as while they train. */
export function inPlace(resident: Resident): Candidates {
  const { entityCount } = resident;
  return { resident, entityCount, rowOf: (id) => id, slabs: () => [{ firstId: 0, count: entityCount }] };
}

function distinctEnds(queries: Queries): Uint32Array {
  const ends = queries.filter((_, at) => at % 3 !== 1).sort();
  return ends.filter((id, at) => at === 0 || id !== ends[at - 1]);
}

/** Where the table is cut into slabs, the rows that the queries name lie after the slab. */
export function planCandidates(layout: Layout, shape: Shape, weights: StoredWeights, queries: Queries): Candidates {
  const { entityCount, dim } = shape;
  const slabRows = isHeldWhole(weights) ? entityCount : Math.min(entityCount, Math.ceil(SLAB_BYTES / (4 * dim)));
  const ends = slabRows < entityCount ? distinctEnds(queries) : new Uint32Array(0);
  const resident = planWeights(layout, { ...shape, entityCount: slabRows + ends.length });
  const rows = (id: number, count: number) => stretchOf(weights.entities, id * dim, (id + count) * dim);
  return {
    resident,
    entityCount,
    rowOf: (id) => (ends.length > 0 ? slabRows + lowerBound(ends, id, 0, ends.length) : id),
    *slabs(machine) {
      putParameters(machine, resident, weights.parameters);
      ends.forEach((id, at) => putEntities(machine, resident, slabRows + at, rows(id, 1)));
      for (let firstId = 0; firstId < entityCount; firstId += slabRows) {
        const count = Math.min(slabRows, entityCount - firstId);
        putEntities(machine, resident, 0, rows(firstId, count));
        if (!areFinite(machine, resident)) throw notFinite();
        yield { firstId, count };
      }
    },
  };
}
