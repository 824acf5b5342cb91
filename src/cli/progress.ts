import type { SingleBar } from "cli-progress";
import type { Progress } from "../core/options.js";
import { notice } from "./output.js";

const SECONDS_BETWEEN_LINES = 5;

function clock(seconds: number): string {
  const whole = Math.ceil(seconds);
  return whole < 120 ? `${whole} s` : `${Math.round(whole / 60)} min`;
}

/** A bar in a terminal, and a plain line every few seconds elsewhere. Call `end` before printing anything else. */
class ProgressBar {
  #bar?: SingleBar;
  #stage?: string;
  #stageStart = 0;
  #lastLine = performance.now();

  /** `Bar` is given in a terminal. */
  constructor(private readonly Bar?: typeof SingleBar) {}

  /** `secondsLeft` is estimated from the fraction where it is not given. */
  readonly show = ({ stage, fraction, secondsLeft }: Progress & { secondsLeft?: number }, detail = ""): void => {
    const now = performance.now();
    if (stage !== this.#stage) [this.#stage, this.#stageStart] = [stage, now];
    const spent = (now - this.#stageStart) / 1000;
    secondsLeft ??= fraction && spent > 0.5 ? (spent * (1 - fraction)) / fraction : undefined;
    const percent = fraction === undefined ? "" : ` ${Math.floor(100 * fraction)}%`;
    const left = secondsLeft === undefined ? "" : `${clock(secondsLeft)} left`;
    const text = [stage + percent, detail, left].filter(Boolean).join(", ");

    if (this.Bar) {
      if (!this.#bar) {
        const look = { barsize: 20, barCompleteChar: "█", barIncompleteChar: "░" };
        this.#bar = new this.Bar({
          ...look,
          format: "{bar} {text}",
          clearOnComplete: true,
          linewrap: true,
          gracefulExit: false,
        });
        this.#bar.start(1, 0, { text: "" });
      }
      this.#bar.update(fraction ?? 0, { text: text.slice(0, (process.stderr.columns || 80) - 22) });
    } else if (now - this.#lastLine > 1000 * SECONDS_BETWEEN_LINES) {
      this.#lastLine = now;
      notice(text);
    }
  };

  end(): void {
    this.#bar?.stop();
    this.#bar = undefined;
  }
}

/** Runs `work` with a bar that is gone when it ends, however it ends. */
export async function withProgress<Result>(work: (bar: ProgressBar) => Promise<Result>): Promise<Result> {
  const bar = new ProgressBar(process.stderr.isTTY ? (await import("cli-progress")).SingleBar : undefined);
  try {
    return await work(bar);
  } finally {
    bar.end();
  }
}
