// What suits each model, as a function of a graph's shape. docs/training.md gives the reasons.
// Powers are made of square roots, which every JavaScript engine rounds alike.
import { clamp } from "../core/numbers.js";
import type { ModelName } from "../models/architectures.js";
import type { Settings } from "../models/settings.js";

export interface GraphShape {
  entityCount: number;
  relationCount: number;
  factCount: number;
}

type Start = Pick<Settings, "entitySpread" | "relationSpread" | "relationIdentity">;
type Learning = Pick<Settings, "rate" | "relationRate" | "damping" | "sharpness" | "dropout" | "penalty">;

export interface Tuning {
  /** The dimension where no time is given, and the most that time can buy. */
  dim: number;
  mostDim: number;
  /** How many times the usual epochs it should get before time goes into more dimensions. */
  patience: number;
  start(dim: number): Start;
  learning(shape: GraphShape, dim: number, epochs: number): Learning;
}

const fourthRoot = (value: number): number => Math.sqrt(Math.sqrt(value));

/** From 1 for a few entities down to 0 for 10,000. Few entities are soon learnt by heart. */
const smallness = ({ entityCount }: GraphShape): number => Math.max(0, 1 - entityCount / 10_000);

/** From 0 for a graph with two facts an entity, where each fact is needed whole, up to 1 for twelve. */
const density = ({ entityCount, factCount }: GraphShape): number => clamp((factCount / entityCount - 2) / 10, 0, 1);

/** None for a sparse graph, or a run that is too short to overfit, up to `most` for a dense one and twenty epochs. */
const dropoutFor = (most: number, shape: GraphShape, epochs: number): number =>
  most * density(shape) * clamp((epochs - 5) / 15, 0, 1);

/** L1 distances between unit vectors grow with the root of the dimension, and only a matrix can shrink them again. */
const sharpnessFor = (range: number, dim: number): number => range / Math.sqrt(dim);

export const TUNINGS: Record<ModelName, Tuning> = {
  se: {
    dim: 64,
    mostDim: 128,
    patience: 1.5,
    start: () => ({ entitySpread: 1, relationSpread: 0, relationIdentity: 1 }),
    learning: (shape, dim, epochs) => ({
      rate: 3,
      relationRate: clamp(50 / Math.sqrt(shape.factCount), 0.28 - 0.14 * density(shape), 0.6),
      damping: 3,
      sharpness: sharpnessFor(10, dim),
      dropout: dropoutFor(0.17, shape, epochs),
      penalty: 0,
    }),
  },
  transe: {
    dim: 128,
    mostDim: 512,
    patience: 1.125,
    start: () => ({ entitySpread: 1, relationSpread: 0.1, relationIdentity: 0 }),
    learning: (shape, dim, epochs) => ({
      rate: 2.5,
      relationRate: 0.4,
      damping: 3,
      sharpness: sharpnessFor(14, dim),
      dropout: dropoutFor(0.1, shape, epochs),
      penalty: 0,
    }),
  },
  rotate: {
    dim: 128,
    mostDim: 1024,
    patience: 1.125,
    start: () => ({ entitySpread: 1, relationSpread: 1, relationIdentity: 0 }),
    learning: (shape, dim, epochs) => ({
      rate: 4,
      relationRate: 0.6 * Math.sqrt(dim),
      damping: 3,
      sharpness: sharpnessFor(16, dim),
      dropout: dropoutFor(0.1, shape, epochs),
      penalty: 0,
    }),
  },
  complex: {
    dim: 128,
    mostDim: 1024,
    patience: 1.125,
    start: (dim) => ({
      entitySpread: 1,
      relationSpread: 8 * fourthRoot(dim / 128),
      relationIdentity: 0.3 * fourthRoot(128 / dim),
    }),
    learning(shape, dim, epochs) {
      const size = Math.min(1, shape.entityCount / 40_000);
      return {
        rate: (7 - 4.5 * smallness(shape)) * fourthRoot(dim / 128),
        relationRate: (1.5 + 2 * density(shape)) * fourthRoot(dim / 128),
        damping: 0.3,
        sharpness: 1,
        dropout: smallness(shape) * clamp(0.2 + epochs / 1000, 0.2, 0.35),
        penalty: 0.1 * Math.sqrt(size) * fourthRoot(size) * (1 - smallness(shape) / 2),
      };
    },
  },
};
