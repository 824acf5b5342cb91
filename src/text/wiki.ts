import { percentDecoded } from "../core/iri.js";
import { normalizeTitle } from "./titles.js";

/** Every wiki knows the English names. The others serve extracts whose header is missing, or is another wiki's. */
const HIDDEN_NAMESPACES = "file image category kategorie catégorie categoría categoria categorie kategoria категория";
const OTHER_NAMESPACES = `media special talk user project wikipedia wp mediawiki template help portal draft module`;
/** Prefixes that lead to other wikis and catalogues. */
const OTHER_SITES = `w wikt wiktionary s wikisource q wikiquote b wikibooks n wikinews v wikiversity voy wikivoyage
  species wikispecies c commons d wikidata m meta mw wmf foundation doi arxiv`;
const LANGUAGE = /^([a-z]{2,3}(-[a-z]{1,9}){0,2}|simple)$/;
/** A dump does not list the old names of its file namespace, such as `Bild`. */
const MEDIA_FILE = /\.(jpe?g|png|gif|svg|tiff?|webp|og[gav]|webm|mid|wav|mp3|flac|pdf|djvu)\s*$/i;
const ENTITY = /&(?:#(\d{1,7})|#[xX]([\da-fA-F]{1,6})|(\w{2,8}));/g;
const MOST_TITLE_LENGTH = 255;

/** What a link leads to: an article; something whose link shows as text; or something whose link does not show. */
export type Destination = { kind: "article"; title: string } | { kind: "elsewhere" | "hidden" };

/** The conventions of one wiki, as its dump states them. */
export class Wiki {
  capitalizes = true;
  readonly #hidden = new Set(HIDDEN_NAMESPACES.split(" "));
  readonly #visible = new Set(`${OTHER_NAMESPACES} ${OTHER_SITES}`.split(/\s+/));

  /** `entities` gives the character of each named HTML entity. */
  constructor(private readonly entities: Readonly<Record<string, string>> = {}) {}

  /** `key` is MediaWiki's number for it: 6 for files and 14 for categories. */
  addNamespace(name: string, key: number): void {
    if (name !== "") (key === 6 || key === 14 ? this.#hidden : this.#visible).add(name.toLowerCase());
  }

  normalize(title: string): string {
    return normalizeTitle(title, this.capitalizes);
  }

  /** The text with its HTML entities replaced. */
  decode(text: string): string {
    if (!text.includes("&")) return text;
    return text.replace(ENTITY, (_, decimal?: string, hex?: string, name?: string) => {
      if (name) return Object.hasOwn(this.entities, name) ? this.entities[name] : " ";
      const point = decimal ? Number(decimal) : parseInt(hex!, 16);
      return point > 0 && point <= 0x10ffff ? String.fromCodePoint(point) : " ";
    });
  }

  /** `target` is what a link has before its `|`. */
  classify(target: string): Destination {
    let written = this.decode(target).trim();
    if (/%[\da-f]{2}/i.test(written)) written = percentDecoded(written);
    // A leading colon asks for a visible link to what would otherwise be embedded.
    const forced = written.startsWith(":");
    if (forced) written = written.slice(1).trim();
    const colon = written.indexOf(":");
    if (colon > 0) {
      const prefix = written.slice(0, colon).trimEnd();
      const name = prefix.toLowerCase().replaceAll("_", " ");
      if (this.#visible.has(name.replace(/ talk$/, ""))) return { kind: "elsewhere" };
      if (this.#hidden.has(name) || LANGUAGE.test(prefix) || MEDIA_FILE.test(written)) {
        return { kind: forced ? "elsewhere" : "hidden" };
      }
    }
    const title = written.startsWith("#") ? "" : this.normalize(written);
    const valid = title !== "" && title.length <= MOST_TITLE_LENGTH && !/[<>[\]{}|]/.test(title);
    return valid ? { kind: "article", title } : { kind: "elsewhere" };
  }
}
