// Runs one target's cases, from `first` up to `end`. It names each before it starts, for the thread that watches it.
import { parentPort, workerData } from "node:worker_threads";
import { KbvecError } from "../../dist/index.js";
import { dice, mutate } from "./mutate.js";
import { TARGETS } from "./targets.js";

const { target, first, end, folder } = workerData;
const mutated = (sample, random) => ({ bytes: mutate(sample, random) });
const { samples, uses, change = mutated } = await TARGETS[target](folder);

/** The messages of the errors that are meant for users. Any other is a fault. */
async function refusalsOf(file) {
  const refusals = [];
  const attempt = async (call) => {
    try {
      return await call();
    } catch (error) {
      if (error instanceof KbvecError) refusals.push(error.message);
      else parentPort.postMessage({ fault: error.stack.split("\n", 3).join("") });
    }
  };
  for (const call of (await attempt(() => uses(file))) ?? []) await attempt(call);
  return refusals;
}

for (let seed = first; seed < end; seed++) {
  const random = dice(seed);
  const name = random.pick(Object.keys(samples));
  const { bytes, change: words = `${bytes.length} bytes` } = change(samples[name], random);
  parentPort.postMessage({ started: { seed, what: `${name}, ${words}` } });
  parentPort.postMessage({ refused: (await refusalsOf(new File([bytes], name))).length > 0 });
}
