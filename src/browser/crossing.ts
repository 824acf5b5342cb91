// How arguments, results and errors cross between a page and its worker: all that structured cloning would break.
import { errorNamed } from "../core/error-names.js";
import { KbvecError } from "../core/errors.js";
import type { Target } from "../core/io.js";
import { Labels } from "../core/labels.js";
import { streamChunks } from "../core/sources.js";
import { loadModel } from "../models/load.js";
import { Model } from "../models/model.js";
import { loadVectors } from "../vectors/load.js";
import { Vectors } from "../vectors/vectors.js";
import { collectBlob } from "./twins/files.js";
import { platform } from "./twins/platform.js";

/** Functions stay on their own side, which lends them by number. */
export interface Lender {
  /** `release` runs when the call is over, with its failure if it had one. */
  lend(action: (...given: never[]) => unknown, release?: (failure: unknown) => unknown): number;
  borrow(id: number): (...given: unknown[]) => Promise<unknown>;
}

interface Kind<Value, Packed> {
  is(value: unknown): value is Value;
  pack(value: Value, lender: Lender): Packed | Promise<Packed>;
  unpack(packed: Packed, lender: Lender): Value | Promise<Value>;
}

/** A value with numbered holes, and what goes in each. */
export interface Parcel {
  shell: unknown;
  parts: { kind: number; packed: unknown }[];
}

const HOLE = "kbvec:part";

const kind = <Value, Packed>(given: Kind<Value, Packed>) => given as Kind<unknown, unknown>;

const hasKey = (value: unknown, key: symbol) => typeof value === "object" && value !== null && key in value;

function fileOf(saved: { save(target: Target): Promise<void> }): Promise<Blob> {
  const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>();
  return Promise.all([collectBlob(streamChunks(readable)), saved.save(writable)]).then(([file]) => file);
}

/** A model never changes, and a `Blob` crosses without a copy. */
const modelFiles = new WeakMap<Model, Blob>();

const KINDS = [
  kind({
    is: (value) => value instanceof Labels,
    pack: (labels) => labels.pack(),
    unpack: (packed) => Labels.unpack(packed),
  }),
  kind({
    is: (value) => value instanceof Model,
    async pack(model) {
      modelFiles.set(model, modelFiles.get(model) ?? (await fileOf(model)));
      return { file: modelFiles.get(model)!, options: model.options, training: model.training };
    },
    async unpack({ file, options, training }) {
      const model = Object.assign(await loadModel(platform, file, options), { training });
      modelFiles.set(model, file);
      return model;
    },
  }),
  kind({
    is: (value) => value instanceof Vectors,
    pack: async (vectors) => ({ file: await fileOf(vectors), options: vectors.options }),
    unpack: ({ file, options }) => loadVectors(platform, file, options),
  }),
  kind({ is: (value) => value instanceof URL, pack: (url) => url.href, unpack: (href) => new URL(href) }),
  kind({
    is: (value) => value instanceof KbvecError,
    pack: (error) => ({ fields: { ...error }, message: error.message, stack: error.stack }),
    unpack: ({ fields, message, stack }) =>
      Object.assign(errorNamed(fields.name, message) ?? new KbvecError(message), fields, { stack }),
  }),
  kind({
    is: (value): value is (...given: never[]) => unknown => typeof value === "function",
    pack: (action, lender) => lender.lend(action),
    unpack: (id, lender) => lender.borrow(id),
  }),
  kind({
    is: (value) => value instanceof AbortSignal,
    pack(signal, lender) {
      const over = new AbortController();
      const aborted = new Promise<void>((resolve) =>
        signal.addEventListener("abort", () => resolve(), { signal: over.signal }),
      );
      const id = lender.lend(
        () => aborted,
        () => over.abort(),
      );
      return { id, aborted: signal.aborted };
    },
    unpack({ id, aborted }, lender) {
      if (aborted) return AbortSignal.abort();
      const controller = new AbortController();
      void lender
        .borrow(id)()
        .then(() => controller.abort());
      return controller.signal;
    },
  }),
  kind({
    is: (value): value is WritableStream => value instanceof WritableStream,
    pack(stream, lender) {
      const writer = stream.getWriter();
      return lender.lend(
        (chunk?: Uint8Array) => (chunk ? writer.write(chunk) : writer.close()),
        (failure) => failure && writer.abort(failure),
      );
    },
    unpack(id, lender) {
      const write = async (chunk?: Uint8Array) => void (await lender.borrow(id)(chunk));
      // A view would take all of its buffer along.
      return new WritableStream({ write: (chunk) => write(chunk.slice()), close: () => write() });
    },
  }),
  kind({
    is: (value): value is AsyncIterable<unknown> =>
      value instanceof ReadableStream || hasKey(value, Symbol.asyncIterator),
    pack(source, lender) {
      const items = (source instanceof ReadableStream ? streamChunks(source) : source)[Symbol.asyncIterator]();
      return lender.lend(
        () => items.next(),
        () => items.return?.(),
      );
    },
    unpack: (id, lender) => ({ [Symbol.asyncIterator]: () => ({ next: lender.borrow(id) }) as AsyncIterator<unknown> }),
  }),
];

/** A copy of the arrays and plain objects in a value, with whatever `swap` gives in place of a member. */
function replaceIn(value: unknown, swap: (member: object) => unknown): unknown {
  if (Object(value) !== value) return value;
  const inner = (member: unknown) => replaceIn(member, swap);
  if (Array.isArray(value)) return value.map(inner);
  const swapped = swap(value as object);
  if (swapped) return swapped;
  const isCloned = ArrayBuffer.isView(value) || value instanceof Map;
  if (!isCloned && hasKey(value, Symbol.iterator)) return Array.from(value as Iterable<unknown>, inner);
  if (Object.prototype.toString.call(value) !== "[object Object]") return value;
  return Object.fromEntries(Object.entries(value as object).map(([key, member]) => [key, inner(member)]));
}

export async function pack(value: unknown, lender: Lender): Promise<Parcel> {
  const found: { kind: number; member: object }[] = [];
  const shell = replaceIn(value, (member) => {
    const kind = KINDS.findIndex(({ is }) => is(member));
    return kind >= 0 && { [HOLE]: found.push({ kind, member }) - 1 };
  });
  const parts = found.map(async ({ kind, member }) => ({ kind, packed: await KINDS[kind].pack(member, lender) }));
  return { shell, parts: await Promise.all(parts) };
}

export async function unpack({ shell, parts }: Parcel, lender: Lender): Promise<unknown> {
  if (parts.length === 0) return shell;
  const members = await Promise.all(parts.map(({ kind, packed }) => KINDS[kind].unpack(packed, lender)));
  return replaceIn(shell, (member) => HOLE in member && members[member[HOLE] as number]);
}
