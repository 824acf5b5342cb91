import { runRound } from "../../src/jobs/rounds.js";
import { stepsOf } from "../../src/jobs/steps.js";
import { platform } from "../../src/node/platform.js";

/** Stands in for workers: each step runs twice, on kernels that share nothing, and the parts run last to first. */
export function unreliableCluster(kindOf) {
  const fresh = () => stepsOf(platform, kindOf(platform, { threads: 1 }));
  const twice = async (name, ...given) => (await fresh()[name](...given), fresh()[name](...given));
  return async ({ begin, output }) => {
    let ticket = await begin();
    while (!ticket.isDone) {
      const results = [];
      for (let index = ticket.parts - 1; index >= 0; index--) results[index] = await twice("part", ticket, index);
      const steps = { part: async (_, index) => results[index], join: (...given) => twice("join", ...given) };
      ticket = await runRound(steps, ticket, () => false);
    }
    await twice("publish", ticket, output);
    return ticket;
  };
}
