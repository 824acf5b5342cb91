import { InputError } from "../core/errors.js";
import { damaged } from "../formats/stored/header.js";
import type { Tensor, TensorSource } from "../formats/stored/tensors.js";

/** Tensors that are saved with the vectors, such as an anchor dictionary. A stored one is read when first asked for. */
export class Attachments implements TensorSource {
  readonly #tensors = new Map<string, Tensor | Promise<Tensor> | (() => Promise<Tensor>)>();

  constructor(readonly name = "the vectors") {}

  static storedIn(file: TensorSource, names: string[]): Attachments {
    const attachments = new Attachments(file.name);
    for (const name of names) attachments.#tensors.set(name, () => file.tensor(name));
    return attachments;
  }

  get names(): string[] {
    return [...this.#tensors.keys()];
  }

  has(name: string): boolean {
    return this.#tensors.has(name);
  }

  /** Adds or replaces tensors. Give their names a prefix of their own, such as `anchors.`. */
  add(tensors: Record<string, Tensor>): this {
    for (const [name, tensor] of Object.entries(tensors)) this.#tensors.set(name, tensor);
    return this;
  }

  async tensor(name: string): Promise<Tensor> {
    const held = this.#tensors.get(name);
    if (!held) throw new InputError(`there is no tensor "${name}".`, { file: this.name });
    const tensor = typeof held === "function" ? held() : held;
    this.#tensors.set(name, tensor);
    return tensor;
  }

  /** A tensor that must hold 32-bit whole numbers. */
  async words(name: string): Promise<Uint32Array> {
    const { data } = await this.tensor(name);
    if (data instanceof Uint32Array) return data;
    throw damaged(this.name, `"${name}" has the wrong type`);
  }

  async all(): Promise<Record<string, Tensor>> {
    const tensors: Record<string, Tensor> = {};
    for (const name of this.names) tensors[name] = await this.tensor(name);
    return tensors;
  }
}
