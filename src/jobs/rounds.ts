// The schedule of a job on disk: rounds of parts that may run at once, each round ended by one join.
// A Temporal workflow imports this file, so it imports nothing.

/** A file in a job's folder. The digest stands for its content. */
export interface FileRef {
  file: string;
  digest: number;
}

/** Where a job stands between two rounds. It is small, however large the job. */
export interface Ticket<Report = unknown> {
  kind: string;
  /** Tells this job from all others, even in the same folder. */
  job: string;
  folder: string;
  round: number;
  /** The state that the round starts from, or the result. */
  state: FileRef;
  parts: number;
  isDone?: boolean;
  /** Whether it is ending early, and so keeps its last state to go on from. */
  isStopped?: boolean;
  report?: Report;
}

export interface Outcome {
  /** One file from each part, in the parts' order. */
  results: FileRef[];
  seconds: number;
  /** Whether the caller asks for an early end. */
  stop: boolean;
}

/** Each step writes only new files, so it can be run again, or twice at once. */
export interface Steps {
  part(ticket: Ticket, index: number): Promise<FileRef>;
  join(ticket: Ticket, outcome: Outcome): Promise<Ticket>;
  /** Moves the result to `output`, and clears the folder. */
  publish(ticket: Ticket, output: string): Promise<void>;
}

export async function runRound(steps: Steps, ticket: Ticket, isStopping: () => boolean): Promise<Ticket> {
  const start = Date.now();
  const results = await Promise.all(Array.from({ length: ticket.parts }, (_, index) => steps.part(ticket, index)));
  return steps.join(ticket, { results, seconds: (Date.now() - start) / 1000, stop: isStopping() });
}
