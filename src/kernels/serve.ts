import { Machine } from "./machine.js";
import { type AnyTask, Thread } from "./thread.js";

export interface Request {
  task: string;
  argument: unknown;
  /** Sent with a worker's first task. */
  seat?: { module: WebAssembly.Module; memory: WebAssembly.Memory; index: number; count: number };
}

export type Reply = { result: unknown } | { error: unknown };

/** A worker's side of a `Team`: returns the function that answers its requests. */
export function serveTasks(tasks: readonly AnyTask[]): (request: Request) => Promise<Reply> {
  let thread: Thread;
  return async ({ task, argument, seat }) => {
    try {
      if (seat) thread = new Thread(await Machine.attach(seat.module, seat.memory), seat.index, seat.count);
      const found = tasks.find(({ name }) => name === task);
      if (!found) throw new Error(`no task is named ${task}`);
      return { result: await found.run(thread, argument as never) };
    } catch (error) {
      return { error };
    }
  };
}
