import { InputError, UnknownLabelError } from "./errors.js";
import { COMMON_PREFIXES, localName } from "./iri.js";
import { fold, nearest } from "./spelling.js";
import { StringSet } from "./string-set.js";
import { StringVolumes } from "./string-volumes.js";
import { StringList } from "./strings.js";

/** Labels as they are stored. Every field is a typed array, so a file can hold each without knowing what it means. */
export interface PackedLabels {
  /** The labels' UTF-8, end to end. */
  bytes: Uint8Array;
  /** One more than there are labels: label i spans `offsets[i]` up to `offsets[i + 1]`. */
  offsets: Uint32Array;
  /** The same for further volumes, from 1, where the text passes 3 GiB. */
  [volume: `bytes.${number}`]: Uint8Array;
  [volume: `offsets.${number}`]: Uint32Array;
  /** For each label, its display name (which may be empty) and then its aliases, a line each. */
  nameBytes?: Uint8Array;
  nameOffsets?: Uint32Array;
  /** The source's prefixes, each followed by its IRI. */
  prefixBytes?: Uint8Array;
  prefixOffsets?: Uint32Array;
  /** One number: how many of the source's labels were left out. */
  dropped?: Uint32Array;
}

/** Nothing below U+0300 changes under NFC, and the test is far cheaper than the call. */
const MAY_COMPOSE = /[\u0300-\uffff]/;

/** Text as a label: trimmed and NFC-normalised. */
export function toLabel(text: string): string {
  return MAY_COMPOSE.test(text) ? text.trim().normalize() : text.trim();
}

/** Distinct labels, numbered in the order in which they were added. */
export class Labels {
  #labels = new StringVolumes();
  /** Names in the order in which they were given, and for each label its place there plus one. */
  #names = new StringList();
  #nameAt: number[] | undefined = [];
  #prefixes = new Map<string, string>();
  #dropped = 0;
  /** The ids that each folded name, alias and local name may stand for. Built when a search first needs it. */
  #others?: { keys: StringSet; ids: (number | number[])[] };

  /** @internal */
  static from(labels: Iterable<string>): Labels {
    const table = new Labels();
    for (const label of labels) table.add(label);
    return table;
  }

  /** @internal Uses the arrays in place, and decodes nothing. */
  static unpack(packed: PackedLabels): Labels {
    const table = new Labels();
    const lists = [new StringList(packed.bytes, packed.offsets)];
    while (`bytes.${lists.length}` in packed) {
      lists.push(new StringList(packed[`bytes.${lists.length}`], packed[`offsets.${lists.length}`]));
    }
    table.#labels = new StringVolumes(lists.map((list) => new StringSet(list)));
    table.#names = new StringList(packed.nameBytes, packed.nameOffsets);
    table.#nameAt = undefined;
    table.#dropped = packed.dropped?.[0] ?? 0;
    const prefixes = new StringList(packed.prefixBytes, packed.prefixOffsets);
    if (prefixes.size % 2 !== 0 || (table.#names.size > 0 && table.#names.size !== table.size)) {
      throw new InputError("The stored labels are damaged: their names or prefixes do not fit them.");
    }
    for (let at = 0; at < prefixes.size; at += 2) table.addPrefix(prefixes.at(at), prefixes.at(at + 1));
    return table;
  }

  get size(): number {
    return this.#labels.size;
  }

  /** @internal Whether any label has a display name or an alias. */
  get named(): boolean {
    return this.#names.size > 0;
  }

  /** The prefixes that the source declared, with their IRIs. */
  get prefixes(): ReadonlyMap<string, string> {
    return this.#prefixes;
  }

  at(id: number): string {
    return this.#labels.at(id);
  }

  /** The id of exactly this label, or −1. */
  find(label: string): number {
    return this.#labels.find(label);
  }

  /** @internal As `find`, but an IRI may also be in angle brackets, or a prefixed name. */
  findIri(text: string): number {
    const exact = this.find(text);
    if (exact >= 0 || !text.includes(":")) return exact;
    if (text.startsWith("<") && text.endsWith(">")) return this.find(text.slice(1, -1));
    const prefix = text.slice(0, text.indexOf(":"));
    const namespace = this.#prefixes.get(prefix) ?? COMMON_PREFIXES.get(prefix);
    if (namespace === undefined) return -1;
    const rest = text.slice(prefix.length + 1).toWellFormed();
    const plain = this.find(namespace + rest);
    return plain >= 0 ? plain : this.find(namespace + encodeURI(rest));
  }

  /** @internal The label's id, which is new if the label is. */
  add(label: string): number {
    this.#others = undefined;
    return this.#labels.add(label);
  }

  /** @internal As `add` for each of some hundreds of well-formed labels, and faster. */
  addAll(labels: readonly string[]): Int32Array {
    this.#others = undefined;
    return this.#labels.addAll(labels);
  }

  /** @internal Lets users type `prefix:name` for labels that begin with `iri`. The first meaning of a prefix stays. */
  addPrefix(prefix: string, iri: string): void {
    if (!this.#prefixes.has(prefix)) this.#prefixes.set(prefix, iri);
  }

  /** The label's display name, where it has one. */
  nameOf(id: number): string | undefined {
    return this.#namesOf(id)[0] || undefined;
  }

  /** The other labels that stand for this one. */
  aliasesOf(id: number): string[] {
    return this.#namesOf(id).slice(1);
  }

  /** @internal */
  hasDisplayNames(): boolean {
    for (let id = 0; this.named && id < this.size; id++) if (this.nameOf(id)) return true;
    return false;
  }

  /** @internal Gives a label a display name, and aliases that find it but are never shown. What is left out stays. */
  setName(id: number, name: string | undefined, aliases?: readonly string[]): void {
    const [oldName, ...oldAliases] = this.#namesOf(id);
    const lines = [name ?? oldName, ...(aliases ?? oldAliases)].map((line) => toLabel(line).replaceAll("\n", " "));
    this.#nameAt ??= Array.from({ length: this.#names.size }, (_, at) => at + 1);
    while (this.#nameAt.length < id) this.#nameAt.push(0);
    this.#nameAt[id] = this.#names.push(lines.join("\n")) + 1;
    this.#others = undefined;
  }

  /** @internal Takes over the names and prefixes that another table has for the same labels, which `respell` gives as they are here. */
  adoptNames(other: Labels, respell = (label: string) => label): void {
    for (const [prefix, iri] of other.#prefixes) this.addPrefix(prefix, iri);
    for (let from = 0; other.named && from < other.size; from++) {
      const [name, ...aliases] = other.#namesOf(from);
      const id = name || aliases.length > 0 ? this.find(respell(other.at(from))) : -1;
      if (id >= 0) this.setName(id, name || undefined, aliases.length > 0 ? aliases : undefined);
    }
  }

  /** As `resolve`, but −1 for what is unknown or ambiguous. */
  lookup(typed: string): number {
    const ids = this.#meanings(toLabel(typed));
    return ids.length === 1 ? ids[0] : -1;
  }

  /**
   * The id of what a user typed: a label, a prefixed name, or an unambiguous local name, display name or alias.
   * `kind` is the word for it in the error, such as "entity".
   */
  /** @internal */
  resolve(typed: string, kind: string): number {
    if (typeof typed !== "string") throw new InputError(`The ${kind} must be a string, not ${String(typed)}.`);
    const label = toLabel(typed);
    const ids = this.#meanings(label);
    if (ids.length === 1) return ids[0];

    const close = ids.length > 1 ? ids.slice(0, 5) : nearest(label, this.size, (id) => this.#spellings(id, true));
    const choices = close.map((id) => `"${this.at(id)}"${this.nameOf(id) ? ` (${this.nameOf(id)})` : ""}`);
    const sentences = [
      ids.length > 1 ? `The ${kind} "${typed}" fits ${ids.length} labels.` : `Unknown ${kind} "${typed}".`,
    ];
    if (close.length > 0) sentences.push(`Did you mean ${choices.join(" or ")}?`);
    if (ids.length === 0 && this.#dropped > 0) {
      sentences.push(
        `It may be among the ${this.#dropped} left out as rare, by a filter or for want of a training fact.`,
      );
    }
    throw new UnknownLabelError(
      sentences.join(" "),
      typed,
      close.map((id) => this.at(id)),
    );
  }

  /** @internal These labels, with their names, numbered in the given order. The rest count as left out. */
  select(ids: Iterable<number>): Labels {
    const table = new Labels();
    const taken = new Uint8Array(this.size);
    for (const from of ids) {
      if (taken[from] !== 0) continue;
      taken[from] = 1;
      const id = table.#labels.pushFrom(this.#labels, from);
      if (!this.named) continue;
      const [name, ...aliases] = this.#namesOf(from);
      if (name || aliases.length > 0) table.setName(id, name, aliases);
    }
    table.#prefixes = new Map(this.#prefixes);
    table.#dropped = this.#dropped + this.size - table.size;
    return table;
  }

  /** @internal */
  pack(): PackedLabels {
    const [[bytes, offsets], ...more] = this.#labels.sets.map(({ list }) => list.pack());
    const packed: PackedLabels = { bytes, offsets };
    more.forEach((volume, at) => ([packed[`bytes.${at + 1}`], packed[`offsets.${at + 1}`]] = volume));
    if (this.named) {
      const names = new StringList();
      for (let id = 0; id < this.size; id++) names.push(this.#namesOf(id).join("\n"));
      [packed.nameBytes, packed.nameOffsets] = names.pack();
    }
    if (this.#prefixes.size > 0) {
      const prefixes = new StringList();
      for (const text of [...this.#prefixes].flat()) prefixes.push(text);
      [packed.prefixBytes, packed.prefixOffsets] = prefixes.pack();
    }
    if (this.#dropped > 0) packed.dropped = Uint32Array.of(this.#dropped);
    return packed;
  }

  *[Symbol.iterator](): Iterator<string> {
    for (let id = 0; id < this.size; id++) yield this.at(id);
  }

  /** The display name, or an empty string, and then the aliases. */
  #namesOf(id: number): string[] {
    const at = this.#nameAt ? (this.#nameAt[id] ?? 0) - 1 : id;
    return at >= 0 && at < this.#names.size ? this.#names.at(at).split("\n") : [""];
  }

  #spellings(id: number, withLabel = false): string[] {
    const label = this.at(id);
    const names = this.#namesOf(id);
    const locals = [label, ...names.slice(1)].map((each) => toLabel(localName(each) ?? ""));
    return [withLabel ? label : "", ...locals, ...names].filter(Boolean);
  }

  /** Every id that the text may stand for, by the most exact reading that fits any. */
  #meanings(text: string): number[] {
    const id = this.findIri(text);
    if (id >= 0) return [id];
    this.#others ??= this.#indexOthers();
    const ids = [this.#others.ids[this.#others.keys.find(fold(text))] ?? []].flat();
    const sameCase = ids.filter((id) => this.#spellings(id).includes(text));
    return sameCase.length > 0 ? sameCase : ids;
  }

  #indexOthers() {
    const keys = new StringSet();
    const ids: (number | number[])[] = [];
    for (let id = 0; id < this.size; id++) {
      for (const spelling of this.#spellings(id)) {
        const key = keys.add(fold(spelling));
        const earlier = ids[key] ?? id;
        if (typeof earlier === "number") ids[key] = earlier === id ? id : [earlier, id];
        else if (earlier.at(-1) !== id) earlier.push(id);
      }
    }
    return { keys, ids };
  }
}
