import { type BirpcReturn, createBirpc } from "birpc";
import { type Lender, pack, type Parcel, unpack } from "./crossing.js";

type Action = Parameters<Lender["lend"]>[0];

interface Remote {
  call(name: string | number, given: Parcel): Promise<{ result: Parcel } | { failure: Parcel }>;
}

/** One end of the line between a page and its worker. It calls the other end's functions, and lends its own. */
export class Channel implements Lender {
  readonly #remote: BirpcReturn<Remote, Remote>;
  readonly #lent = new Map<number, { action: Action; release?: (failure: unknown) => unknown }>();
  #nextId = 0;

  constructor(
    post: (message: unknown) => void,
    listen: (onMessage: (message: unknown) => void) => void,
    named: Record<string, unknown> = {},
  ) {
    const call: Remote["call"] = async (name, given) => {
      try {
        const action = (typeof name === "string" ? named[name] : this.#lent.get(name)?.action) as Action | undefined;
        return { result: await pack(await action?.(...((await unpack(given, this)) as never[])), this) };
      } catch (failure) {
        return { failure: await pack(failure, this) };
      }
    };
    this.#remote = createBirpc<Remote, Remote>({ call }, { post, on: listen, timeout: -1 });
  }

  async call(name: string | number, given: unknown[]): Promise<unknown> {
    const reply = await this.#remote.call(name, await pack(given, this));
    if ("failure" in reply) throw await unpack(reply.failure, this);
    return unpack(reply.result, this);
  }

  lend(action: Action, release?: (failure: unknown) => unknown): number {
    this.#lent.set(this.#nextId, { action, release });
    return this.#nextId++;
  }

  borrow(id: number) {
    return (...given: unknown[]) => this.call(id, given);
  }

  /** Takes back all that was lent, which closes streams that were left open. */
  release(failure?: unknown): void {
    for (const { release } of this.#lent.values()) Promise.resolve(release?.(failure)).catch(() => {});
    this.#lent.clear();
  }
}
