/** An error whose message is written for users: what happened, where, and what to do next. */
export class KbvecError extends Error {
  override name = "KbvecError";
}

export interface Place {
  file: string;
  line?: number;
}

/** Data that cannot be used. The message reads `file:line: cause`. */
export class InputError extends KbvecError {
  override name = "InputError";
  readonly file?: string;
  readonly line?: number;

  constructor(
    readonly reason: string,
    place?: Place,
  ) {
    super(place ? `${place.file}${place.line === undefined ? "" : `:${place.line}`}: ${reason}` : reason);
    this.file = place?.file;
    this.line = place?.line;
  }
}

/** A label that the graph, model or vectors do not hold. */
export class UnknownLabelError extends InputError {
  override name = "UnknownLabelError";

  constructor(
    reason: string,
    readonly label: string,
    readonly suggestions: readonly string[],
  ) {
    super(reason);
  }
}

/** An option that is out of range, or that contradicts another. */
export class OptionError extends KbvecError {
  override name = "OptionError";
}

/** A job that does not fit the memory, the disk or a stated limit. */
export class LimitError extends KbvecError {
  override name = "LimitError";
}

/** Weights or scores that are no longer finite numbers. */
export class DivergenceError extends KbvecError {
  override name = "DivergenceError";
}

/** A cluster that cannot be reached, or whose workers cannot run the job. */
export class ClusterError extends KbvecError {
  override name = "ClusterError";
}
