import { createVectors, type Metric, type RunOptions } from "../../browser/index.js";
import { clamp } from "../../core/numbers.js";
import { Random } from "../../core/random.js";
import { messageOf } from "../text.js";
import { blend, framed, groupsOf, linksAmong, principalPlane, relax } from "./layout.js";

export interface MapRequest extends RunOptions {
  rows: Float32Array;
  dim: number;
  metric: Metric;
  /** For a model that has its facts. `ids` has each row's entity. */
  graph?: { ids: Uint32Array; entityCount: number; facts: Uint32Array };
}

/** Each tells what has changed. */
export interface MapUpdate {
  places?: Float32Array;
  groups?: Uint32Array;
  /** The map is finished at 1. */
  fraction?: number;
  failure?: string;
}

const NEIGHBORS = 12;
/** Visits to a point, in all. Small maps get more passes. */
const VISITS = 5e6;
const FRAME_MILLISECONDS = 120;

const post = (update: MapUpdate) => postMessage(update);

function blended({ graph, ...request }: MapRequest): MapRequest {
  if (!graph) return request;
  const { rows, dim } = request;
  const links = linksAmong(graph.ids, graph.entityCount, graph.facts);
  return { ...request, rows: blend(blend(rows, dim, links), dim, links), metric: "cosine" };
}

async function findNeighbors({ rows, dim, ...options }: MapRequest): Promise<Uint32Array> {
  const labels = Array.from({ length: rows.length / dim }, (_, id) => String(id));
  const vectors = await createVectors(
    labels.map((label, id) => [label, rows.subarray(id * dim, (id + 1) * dim)] as const),
    options,
  );
  const onProgress = ({ fraction = 0 }) => post({ fraction: fraction / 2 });
  const found = await vectors.neighborsOfEach(labels, { top: NEIGHBORS, onProgress });
  return Uint32Array.from(found.flat(), ({ label }) => Number(label));
}

async function draw(given: MapRequest): Promise<void> {
  const request = blended(given);
  const places = principalPlane(request.rows, request.dim);
  const count = places.length / 2;
  post({ places: framed(places), fraction: 0 });
  const neighbors = await findNeighbors(request);
  post({ groups: groupsOf(neighbors, count) });
  const passes = clamp(Math.round(VISITS / count), 80, 500);
  const random = new Random(0);
  for (let pass = 1, postedAt = 0; pass <= passes; pass++) {
    relax(places, neighbors, 1 - (pass - 1) / passes, random);
    if (pass < passes && performance.now() - postedAt < FRAME_MILLISECONDS) continue;
    post({ places: framed(places), fraction: (1 + pass / passes) / 2 });
    postedAt = performance.now();
  }
}

onmessage = ({ data }) => void draw(data).catch((error) => post({ failure: messageOf(error) }));
