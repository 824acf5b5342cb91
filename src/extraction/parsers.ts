// Text is parsed on workers that share nothing, so each can take its next batch without waiting for the others.
import type { Platform, WorkerHandle } from "../core/platform.js";
import type { Reply } from "../kernels/serve.js";
import { workerFailure } from "../kernels/team.js";
import type { Document } from "../text/document.js";
import type { ExtractedFact } from "../text/facts.js";
import { parse, PARSE_TASK } from "./tasks.js";

/** A worker has its next batch already when it finishes one. */
const BATCHES_A_WORKER = 2;

/** A worker, which answers in the order in which it is asked. */
class Parser {
  readonly #waiting: ((reply: Reply) => void)[] = [];
  #failure?: Reply;

  constructor(readonly worker: WorkerHandle) {
    worker.listen(
      (reply) => this.#waiting.shift()?.(reply as Reply),
      (error) => {
        this.#failure ??= { error };
        for (const answer of this.#waiting.splice(0)) answer(this.#failure);
      },
    );
  }

  async ask(batch: Document[]): Promise<Reply> {
    if (this.#failure) return this.#failure;
    this.worker.post({ task: PARSE_TASK, argument: batch });
    return new Promise((answer) => this.#waiting.push(answer));
  }
}

function factsOf(reply: Reply): ExtractedFact[] {
  if ("result" in reply) return reply.result as ExtractedFact[];
  throw workerFailure(reply.error);
}

/** The facts of each batch, in the batches' order. */
export async function* parseBatches(platform: Platform, batches: AsyncIterable<Document[]>, threads: number) {
  const parsers: Parser[] = [];
  const replies: Promise<Reply>[] = [];
  try {
    let sent = 0;
    for await (const batch of batches) {
      if (threads === 1) {
        yield await parse(batch);
        await platform.pause();
        continue;
      }
      replies.push((parsers[sent++ % threads] ??= new Parser(platform.spawn!())).ask(batch));
      if (replies.length === BATCHES_A_WORKER * threads) yield factsOf(await replies.shift()!);
    }
    for (const reply of replies) yield factsOf(await reply);
  } finally {
    for (const { worker } of parsers) worker.stop();
  }
}
