// An article's prose and links, from its wikitext. Three scans, each linear however the markup is broken: one drops
// comments and tags such as <ref>, with templates; one drops tables and headings; and the last reads what is inline.
import type { Link } from "./document.js";
import type { Wiki } from "./wiki.js";

export interface Article {
  text: string;
  links: Link[];
  /** Whether some markup was never closed, and so was read as text or ran to the end. */
  broken: boolean;
}

/** MediaWiki itself gives up on templates at 100. */
const MOST_NESTING = 100;

const OPAQUE_TAGS = `ref references math chem ce gallery imagemap timeline score graph hiero syntaxhighlight source
  templatedata templatestyles mapframe maplink inputbox categorytree includeonly nowiki pre`;
const OUTER = new RegExp(`<!--|<(${OPAQUE_TAGS.replaceAll(/\s+/g, "|")})(?=[\\s/>])[^<>]*>|\\{\\{+|\\}\\}+`, "gi");
const BLOCKS = /^(?:[ \t]*(?::+[ \t]*)?\{\||[ \t]*\|\}|=.*)/gm;
const INLINE =
  /\[\[(?!\[)|''+|<\/?([a-zA-Z]\w*)(?:[\s/][^<>]*)?>|\[(?:https?:|ftp:)?\/\/[^\s[\]<]*([^[\]\n]*)\]?|https?:\/\/[^\s[\]<]*|__\p{Lu}+__/gu;
/** An external link is matched whole, so that its `]` is not taken for half of the `]]` that ends a caption. */
const BRACKETS = /\[\[(?!\[)|\]\]|\[(?:https?:)?\/\/[^[\]\n]*\]/g;
/** The letters after a link that join its anchor, as in `[[banana]]s`. */
const TRAIL = /\p{Ll}[\p{Ll}\p{M}]*/uy;
const SEPARATING_TAGS = /^(br|p|div|li|dd|dt|td|th|tr|hr|blockquote|center|poem|h\d)$/i;

/** Literal text, spelled so that the later scans see no markup in it. */
const escapeMarkup = (text: string) => text.replace(/[[\]{}|<>'=_:]/g, (character) => `&#${character.charCodeAt(0)};`);

class Parser {
  broken = false;
  tooDeep = false;
  text = "";
  readonly links: Link[] = [];

  constructor(private readonly wiki: Wiki) {}

  /** Drops comments, opaque tags and templates. Braces that never close stay as text, as in MediaWiki. */
  stripOuter(source: string): string {
    const kept: string[] = [];
    const open: { pieces: number; braces: number }[] = [];
    const unclosed = new Set<string>();
    let at = 0;
    for (let match; !this.tooDeep && (match = find(OUTER, source, at));) {
      const [mark, tag] = match;
      kept.push(source.slice(at, match.index));
      at = match.index + mark.length;
      if (mark[0] === "{") {
        open.push({ pieces: kept.length, braces: mark.length });
        this.tooDeep = open.length > MOST_NESTING || mark.length > 3 * MOST_NESTING;
      } else if (mark[0] === "}") {
        for (let braces = mark.length; braces >= 2 && open.length > 0;) {
          const last = open.at(-1)!;
          const matched = Math.min(braces, last.braces);
          kept.length = last.pieces;
          braces -= matched;
          if ((last.braces -= matched) < 2) open.pop();
        }
      } else if (!tag) {
        const end = source.indexOf("-->", at);
        this.broken ||= end < 0;
        at = end < 0 ? source.length : end + 3;
      } else if (!mark.endsWith("/>")) {
        const name = tag.toLowerCase();
        const close = unclosed.has(name) ? null : find(closingTag(name), source, at);
        if (!close) unclosed.add(name);
        else {
          if (name === "nowiki") kept.push(escapeMarkup(source.slice(at, close.index)));
          at = close.index + close[0].length;
        }
      } else if (/^nowiki$/i.test(tag)) {
        // Editors write <nowiki/> to keep the letters after a link out of its anchor.
        kept.push("<span>");
      }
    }
    this.broken ||= open.length > 0 || unclosed.size > 0;
    return kept.join("") + source.slice(at);
  }

  /** Drops tables and headings. A main heading ends any table left open, so that the rest of the article is read. */
  stripBlocks(source: string): string {
    let kept = "";
    let depth = 0;
    let at = 0;
    for (const { 0: mark, index } of source.matchAll(BLOCKS)) {
      const heading = mark[0] === "=";
      if (heading && !mark.trimEnd().endsWith("=")) continue;
      if (depth === 0) kept += source.slice(at, index);
      at = index + mark.length;
      if (mark.endsWith("{|")) depth++;
      else if (!heading) depth = Math.max(0, depth - 1);
      else if (depth > 0 && /^==[^=]/.test(mark)) [depth, this.broken] = [0, true];
    }
    this.broken ||= depth > 0;
    return depth > 0 ? kept : kept + source.slice(at);
  }

  /** Appends the visible text, with its links unless it is itself an anchor. */
  readInline(source: string, inAnchor = false): void {
    const closes = inAnchor ? undefined : this.#matchBrackets(source);
    let at = 0;
    for (let match; !this.tooDeep && (match = find(INLINE, source, at));) {
      this.text += this.wiki.decode(source.slice(at, match.index));
      at = match.index + match[0].length;
      const close = match[0] === "[[" ? closes?.get(at) : undefined;
      if (close !== undefined) at = this.#readLink(source, at, close);
      else if (match[2]) this.readInline(match[2], true);
      else if (match[1] && SEPARATING_TAGS.test(match[1])) this.text += " ";
    }
    this.text += this.wiki.decode(source.slice(at));
  }

  /** From just after each `[[` to its `]]`. */
  #matchBrackets(source: string): Map<number, number> {
    const closes = new Map<number, number>();
    const open: number[] = [];
    for (const { 0: mark, index } of source.matchAll(BRACKETS)) {
      if (mark === "[[") this.tooDeep ||= open.push(index + 2) > MOST_NESTING;
      else if (mark === "]]" && open.length > 0) closes.set(open.pop()!, index);
    }
    this.broken ||= open.length > 0;
    return closes;
  }

  /** Returns where reading goes on. */
  #readLink(source: string, start: number, close: number): number {
    const inside = source.slice(start, close);
    const bar = inside.indexOf("|");
    const target = bar < 0 ? inside : inside.slice(0, bar);
    const destination = target.includes("\n") || target.includes("[[") ? undefined : this.wiki.classify(target);
    if (destination?.kind === "hidden") return close + 2;
    // Only a caption may hold links. Anywhere else, the outer brackets are text.
    if (!destination || inside.includes("[[")) return start;

    const anchorStart = this.text.length;
    this.readInline(inside.slice(bar + 1) || target, true);
    const trail = find(TRAIL, source, close + 2)?.[0] ?? "";
    this.text += trail;
    if (destination.kind === "article") this.links.push([anchorStart, this.text.length, destination.title]);
    return close + 2 + trail.length;
  }
}

function find(pattern: RegExp, text: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from;
  return pattern.exec(text);
}

const closingTags = new Map<string, RegExp>();

function closingTag(name: string): RegExp {
  return closingTags.getOrInsertComputed(name, () => new RegExp(`</${name}\\s*>`, "gi"));
}

/** Undefined for an article that nests past `MOST_NESTING`. */
export function parseWikitext(source: string, wiki: Wiki): Article | undefined {
  const parser = new Parser(wiki);
  parser.readInline(parser.stripBlocks(parser.stripOuter(source)));
  return parser.tooDeep ? undefined : { text: parser.text, links: parser.links, broken: parser.broken };
}
