/** Kernels of graph models. Arguments are as for `BlockKernels`. */
export interface TrainingKernels {
  /**
   * out = the rows, moved by a relation's `parameters`. With a `scratch` of 0 the result is exact. Otherwise it may be
   * rounded to 16 bits, `count` is a multiple of eight, and `scratch` has `scratchBytes` for the rows and the
   * parameters' own rows together.
   */
  applyOperator(
    operator: number,
    parameters: number,
    rows: number,
    count: number,
    rowBytes: number,
    out: number,
    scratch: number,
  ): void;
  /** Adds to the rows' `gradients`, given those of the moved rows. */
  pullBackOperator(
    operator: number,
    parameters: number,
    outGradients: number,
    count: number,
    rowBytes: number,
    gradients: number,
    scratch: number,
  ): void;
  /** Adds to the parameters' `gradient`, given those of the moved rows. */
  addOperatorGradient(
    operator: number,
    rows: number,
    outGradients: number,
    count: number,
    rowBytes: number,
    gradient: number,
    scratch: number,
  ): void;

  /** The backward pass of `scorePairs`, with one weight a pair. */
  pullBackPairs(
    comparator: number,
    queries: number,
    candidates: number,
    count: number,
    rowBytes: number,
    weights: number,
    queryGradients: number,
    candidateGradients: number,
  ): void;
  /** The backward pass of `scoreBlock`, for `samples` picks a query: each a candidate's index and a weight. */
  pullBackPicks(
    comparator: number,
    queries: number,
    queryCount: number,
    candidates: number,
    rowBytes: number,
    picks: number,
    samples: number,
    queryGradients: number,
    candidateGradients: number,
  ): void;

  /**
   * Returns the summed loss −log(e^answer / (e^answer + e^own + Σ weight · e^candidate)), every score times
   * `sharpness`. Candidates whose id is the answer's or the anchor's are left out. `candidateCount` is a multiple of
   * eight, and `scores` is overwritten. `answerScores` and `ownScores` are replaced by their gradients; `picks` gets
   * an unbiased sample of the others'.
   */
  softmaxLoss(
    scores: number,
    queryCount: number,
    candidateCount: number,
    weights: number,
    candidateIds: number,
    answerIds: number,
    anchorIds: number,
    answerScores: number,
    ownScores: number,
    sharpness: number,
    samples: number,
    key: number,
    picks: number,
  ): number;
  /**
   * Takes one SGD step on the hinge loss for each example in turn, and returns the summed loss. An example is four
   * words: anchor, answer, negative, and the index of the parameters that move the anchor. `scratch` holds twelve rows.
   */
  hingeSteps(
    operator: number,
    comparator: number,
    movesCandidates: boolean,
    entities: number,
    rowBytes: number,
    entityConstraint: number,
    parameters: number,
    parameterBytes: number,
    parameterConstraint: number,
    examples: number,
    count: number,
    rate: number,
    scratch: number,
  ): number;

  /** Zeroes each value with the given chance, and scales up the rest. The same key drops the same values. */
  dropOut(values: number, bytes: number, chance: number, key: number): void;
  /** Adds the gradient of weight · Σ|z|³ over each row's complex numbers. */
  addCubicPenalty(rows: number, count: number, rowBytes: number, weight: number, gradients: number): void;
  constrainRows(constraint: number, rows: number, count: number, rowBytes: number): void;
  /**
   * Sums each row's gradients in slot order, and takes one Adagrad step on it. Slot i holds a gradient for row
   * `ids[i]`, or none where that is `EMPTY_SLOT`. Thread t steps the rows with `(id >> grain) % threads == t`.
   * `firsts` is a word a row, zero between calls; `links` is a word a slot, one array for each thread.
   */
  adagradStep(
    table: number,
    accumulators: number,
    rowBytes: number,
    constraint: number,
    rate: number,
    ids: number,
    gradients: number,
    slots: number,
    thread: number,
    threads: number,
    grain: number,
    firsts: number,
    links: number,
  ): void;
}

export const Operator = { matrix: 0, translation: 1, complex: 2 } as const;

export const Constraint = { none: 0, unitLength: 1, unitCircle: 2 } as const;

export const EMPTY_SLOT = 0xffffffff;
