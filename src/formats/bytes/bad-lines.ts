import { InputError, type Place } from "../../core/errors.js";

const EXAMPLES = 5;

/** What becomes of lines that cannot be read: the first is an error, or all are skipped and counted. */
export class BadLines {
  count = 0;
  /** The first few, each as `file:line: cause`. */
  readonly examples: string[] = [];

  constructor(readonly skip = false) {}

  /** `cause` is a sentence. `remedy` is one without its full stop. */
  report(cause: string, place: Place, remedy = "Fix the line"): void {
    if (!this.skip) throw new InputError(`${cause} ${remedy}, or pass --skip-bad-lines.`, place);
    if (this.count++ < EXAMPLES) this.examples.push(new InputError(cause, place).message);
  }
}
