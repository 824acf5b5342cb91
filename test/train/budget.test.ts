import { expect, onTestFinished, test, vi } from "vitest";
import { Run } from "../../src/train/run.js";
import { Pace } from "../../src/train/schedule.js";

const [ROUND, A_SECOND, RESERVED] = [1024, 100_000, 20_000];

test.each([0, 0.5, 1.5])("a budget of time is nearly all spent where workers take %d s to start", async (startUp) => {
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const pace = new Pace(A_SECOND / 4);
  const learner = {
    get updatesASecond() {
      return pace.updatesASecond;
    },
    threads: 2,
    grain: 1,
    conclude() {},
  };
  const course = { settings: { batch: 128 }, time: { total: 4, stages: 4 }, reserved: RESERVED };
  const run = new Run(learner, course, performance.now());
  for (let stretch, wait = startUp; (stretch = await run.next()); wait = 0) {
    const seconds = wait + ROUND / A_SECOND;
    vi.advanceTimersByTime(1000 * seconds);
    pace.add(ROUND, seconds);
    run.record({ batches: 0, updates: stretch.cursor.updates + ROUND });
  }
  expect(run.state.seconds).toBeGreaterThan(3.5);
  expect(run.state.seconds).toBeLessThan(4.1);
});
