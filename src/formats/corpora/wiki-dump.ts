// MediaWiki's XML export format, of any version and language.
import { ENTITIES, parser } from "sax";
import { InputError } from "../../core/errors.js";
import type { Page } from "../../text/document.js";
import { Wiki } from "../../text/wiki.js";
import { parseWikitext } from "../../text/wikitext.js";
import type { BadLines } from "../bytes/bad-lines.js";

/** Wikipedia refuses pages over 2 MiB. */
const MOST_CHARACTERS = 2 ** 24;
const FIELDS = new Set(["case", "namespace", "title", "ns", "model", "text"]);

/** Turns the parser's events into pages. Of several revisions, the last counts. */
class DumpParser {
  readonly pages: Page[] = [];
  /** The parts of a dump may be joined end to end. */
  readonly xml = parser(true, { strictEntities: true, multipleDocuments: true });
  /** The last page that was read whole, in any namespace. */
  lastTitle?: string;
  closed = false;
  readonly #wiki = new Wiki(ENTITIES);
  #depth = 0;
  #fields: Record<string, string | undefined> = {};
  #text?: string;

  constructor(
    private readonly file: string,
    private readonly onBroken: () => void,
  ) {
    const { xml } = this;
    xml.onopentag = ({ name, attributes }) => this.#open(name, attributes);
    xml.onclosetag = (name) => this.#close(name);
    xml.ontext = xml.oncdata = (text) => this.#append(text);
    xml.onerror = ({ message }) => {
      throw new SyntaxError(message.split("\n")[0]);
    };
  }

  #append(text: string): void {
    if (this.#text !== undefined && this.#text.length <= MOST_CHARACTERS) this.#text += text;
  }

  #open(name: string, attributes: Record<string, string>): void {
    if (this.#depth++ === 0 && name !== "mediawiki") {
      const advice = "To read it as it is, pass --corpus-format text.";
      throw new InputError(`this XML is not a MediaWiki dump: it starts with <${name}>. ${advice}`, {
        file: this.file,
      });
    }
    if (this.#depth > 16) throw new SyntaxError("Elements nest too deeply");
    this.closed = false;
    if (name === "page") this.#fields = {};
    else if (name === "redirect") this.#fields.redirect = attributes.title ?? "";
    else if (name === "namespace") this.#fields.key = attributes.key;
    else if (name === "content") this.#fields.otherSlot = "";
    else if (name === "revision") this.#fields.otherSlot = undefined;
    this.#text = FIELDS.has(name) && this.#fields.otherSlot === undefined ? "" : undefined;
  }

  #close(name: string): void {
    const text = this.#text;
    this.#text = undefined;
    this.closed = --this.#depth === 0;
    if (name === "page") this.#endPage();
    else if (text === undefined) return;
    else if (name === "namespace") this.#wiki.addNamespace(text, Number(this.#fields.key));
    else if (name === "case") this.#wiki.capitalizes = text.trim() !== "case-sensitive";
    else this.#fields[name] = text;
  }

  #endPage(): void {
    const { title: written = "", ns, model = "wikitext", text = "", redirect } = this.#fields;
    const wiki = this.#wiki;
    this.lastTitle = written;
    const isArticle = ns === undefined ? wiki.classify(written).kind === "article" : Number(ns) === 0;
    const title = wiki.normalize(written);
    if (!isArticle || model.trim() !== "wikitext" || title === "") return;

    // Old dumps leave the target to the text, whose keyword is in the wiki's own language.
    const spelled = /^\s*#(\p{L}+)\s*:?\s*\[\[([^\]|]{1,500})/u.exec(text.slice(0, 1000));
    if (redirect !== undefined || spelled?.[1].toLowerCase() === "redirect") {
      const target = wiki.classify(redirect || (spelled?.[2] ?? ""));
      if (target.kind === "article") this.pages.push({ title, redirect: target.title });
      return;
    }
    const article = text.length > MOST_CHARACTERS ? undefined : parseWikitext(text, wiki);
    if (!article || article.broken) this.onBroken();
    if (article) this.pages.push({ title, text: article.text, links: article.links });
  }
}

/** Text is decoded many lines at a time, but for an unfinished last line. A wrong encoding shows further on. */
const isCutCharacter = ({ reason, line }: InputError, reached: number) =>
  reason.startsWith("the text is not valid") && (line ?? reached) === reached;

/** The articles and redirects of a dump. One that stops early is an error, or is kept up to there by `badLines`. */
export async function* readWikiDump(
  file: string,
  texts: AsyncIterable<string>,
  badLines: BadLines,
  onBroken: () => void,
): AsyncGenerator<Page> {
  const dump = new DumpParser(file, onBroken);
  let fault: string | undefined;
  try {
    for await (const text of texts) {
      dump.xml.write(text);
      yield* dump.pages.splice(0);
    }
    if (!dump.closed) fault = "it has no </mediawiki>";
  } catch (error) {
    if (error instanceof SyntaxError) fault = `its XML is broken: ${error.message}`;
    else if (error instanceof InputError && /ends early|is damaged/.test(error.reason)) {
      fault = error.reason.replace(/\. [^.]*\.$/, "");
    } else if (error instanceof InputError && isCutCharacter(error, dump.xml.line + 1)) {
      fault = "a character is cut short or damaged";
    } else throw error;
  }
  if (fault === undefined) return;
  const where = dump.lastTitle === undefined ? "before its first page" : `after the page "${dump.lastTitle}"`;
  badLines.report(`the dump stops ${where} (${fault}).`, { file, line: dump.xml.line + 1 }, "Download it again");
  yield* dump.pages;
}
