import { Comparator } from "../kernels/abi/blocks.js";
import { Constraint, Operator } from "../kernels/abi/training.js";

/** A model is an operator and a comparator. Every relation has two sets of parameters, one for each direction. */
export interface Architecture {
  operator: number;
  comparator: number;
  /** Whether candidates are moved too, by the other direction's parameters. Both directions then agree on a score. */
  movesCandidates: boolean;
  entityConstraint: number;
  parameterConstraint: number;
}

const { matrix, translation, complex } = Operator;
const { l1, dot } = Comparator;
const { none, unitLength, unitCircle } = Constraint;

export const ARCHITECTURES = {
  /** Structured Embeddings: −‖L·h − R·t‖₁ */
  se: {
    operator: matrix,
    comparator: l1,
    movesCandidates: true,
    entityConstraint: unitLength,
    parameterConstraint: none,
  },
  /** −‖h + r − t‖₁ */
  transe: {
    operator: translation,
    comparator: l1,
    movesCandidates: false,
    entityConstraint: unitLength,
    parameterConstraint: none,
  },
  /** −‖h ∘ r − t‖₁, each of r's complex numbers a rotation */
  rotate: {
    operator: complex,
    comparator: l1,
    movesCandidates: false,
    entityConstraint: unitLength,
    parameterConstraint: unitCircle,
  },
  /** Re Σ h ∘ r ∘ t̄ */
  complex: {
    operator: complex,
    comparator: dot,
    movesCandidates: false,
    entityConstraint: none,
    parameterConstraint: none,
  },
} satisfies Record<string, Architecture>;

export type ModelName = keyof typeof ARCHITECTURES;

export const MODEL_NAMES = Object.keys(ARCHITECTURES) as ModelName[];
