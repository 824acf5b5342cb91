// What suits each model, as a function of a graph's shape. docs/training.md gives the reasons.
// Powers are made of square roots, which every JavaScript engine rounds alike.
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
  learning(shape: GraphShape, dim: number): Learning;
}

export const clamp = (value: number, least: number, most: number): number => Math.min(most, Math.max(least, value));

const fourthRoot = (value: number): number => Math.sqrt(Math.sqrt(value));

/** From 1 for a few entities down to 0 for 10,000. Few entities are soon learnt by heart. */
const smallness = ({ entityCount }: GraphShape): number => Math.max(0, 1 - entityCount / 10_000);

/** L1 distances between unit vectors grow with the root of the dimension, and only a matrix can shrink them again. */
const sharpnessFor = (range: number, dim: number): number => range / Math.sqrt(dim);

export const TUNINGS: Record<ModelName, Tuning> = {
  se: {
    dim: 64,
    mostDim: 128,
    patience: 2,
    start: () => ({ entitySpread: 1, relationSpread: 0, relationIdentity: 1 }),
    learning: (shape, dim) => ({
      rate: 3,
      relationRate: clamp(50 / Math.sqrt(shape.factCount), 0.1, 1),
      damping: 3,
      sharpness: sharpnessFor(10, dim),
      dropout: 0.15 * smallness(shape),
      penalty: 0,
    }),
  },
  transe: {
    dim: 128,
    mostDim: 512,
    patience: 1,
    start: () => ({ entitySpread: 1, relationSpread: 0.1, relationIdentity: 0 }),
    learning: (shape, dim) => ({
      rate: 2.5,
      relationRate: 0.4,
      damping: 3,
      sharpness: sharpnessFor(14, dim),
      dropout: 0.1 * smallness(shape),
      penalty: 0,
    }),
  },
  rotate: {
    dim: 128,
    mostDim: 1024,
    patience: 1,
    start: () => ({ entitySpread: 1, relationSpread: 1, relationIdentity: 0 }),
    learning: (shape, dim) => ({
      rate: 4,
      relationRate: 0.6 * Math.sqrt(dim),
      damping: 3,
      sharpness: sharpnessFor(16, dim),
      dropout: 0.1 * smallness(shape),
      penalty: 0,
    }),
  },
  complex: {
    dim: 128,
    mostDim: 1024,
    patience: 1,
    start: (dim) => ({
      entitySpread: 1,
      relationSpread: 8 * fourthRoot(dim / 128),
      relationIdentity: 0.3 * fourthRoot(128 / dim),
    }),
    learning(shape, dim) {
      const size = Math.min(1, shape.entityCount / 40_000);
      return {
        rate: (7 - 4.5 * smallness(shape)) * fourthRoot(dim / 128),
        relationRate: 2 * fourthRoot(dim / 128),
        damping: 0.3,
        sharpness: 1,
        dropout: 0.25 * smallness(shape),
        penalty: 0.1 * Math.sqrt(size) * fourthRoot(size),
      };
    },
  },
};
