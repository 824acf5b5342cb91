import { InputError } from "./errors.js";
import { COMMON_PREFIXES } from "./iri.js";
import { LabelSearch } from "./label-search.js";
import { toLabel } from "./spelling.js";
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

/** Distinct labels, numbered in the order in which they were added. */
export class Labels {
  #labels = new StringVolumes();
  /** Names in the order in which they were given, and for each label its place there plus one. */
  #names = new StringList();
  #nameAt: number[] | undefined = [];
  #prefixes = new Map<string, string>();
  #dropped = 0;
  /** Made when a search first needs it. */
  #search?: LabelSearch;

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
    this.#search = undefined;
    return this.#labels.add(label);
  }

  /** @internal As `add` for each of some hundreds of well-formed labels, and faster. */
  addAll(labels: readonly string[]): Int32Array {
    this.#search = undefined;
    return this.#labels.addAll(labels);
  }

  /** @internal Lets users type `prefix:name` for labels that begin with `iri`. The first meaning of a prefix stays. */
  addPrefix(prefix: string, iri: string): void {
    this.#prefixes.getOrInsert(prefix, iri);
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
    this.#search = undefined;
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

  /** The id of what a user typed: a label, a prefixed name, or an unambiguous local name, display name or alias. Else −1. */
  lookup(typed: string): number {
    return (this.#search ??= new LabelSearch(this)).lookup(typed);
  }

  /** @internal As `lookup`, with an error in place of −1. `kind` is the word for the label there, such as "entity". */
  resolve(typed: string, kind: string): number {
    return (this.#search ??= new LabelSearch(this)).resolve(typed, kind, this.#dropped);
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
    for (const { list } of this.#labels.sets) yield* list;
  }

  /** The display name, or an empty string, and then the aliases. */
  #namesOf(id: number): string[] {
    const at = this.#nameAt ? (this.#nameAt[id] ?? 0) - 1 : id;
    return at >= 0 && at < this.#names.size ? this.#names.at(at).split("\n") : [""];
  }
}
