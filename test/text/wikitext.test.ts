import * as fc from "fast-check";
import { expect, test } from "vitest";
import { Wiki } from "../../src/text/wiki.js";
import { parseWikitext } from "../../src/text/wikitext.js";

const wiki = new Wiki({ amp: "&", eacute: "é", nbsp: "\u00a0" });
wiki.addNamespace("Datei", 6);
wiki.addNamespace("Benutzer", 2);

/** The text, with each link written as `<anchor→title>`. */
function render(source) {
  const { text, links } = parseWikitext(source, wiki);
  return links
    .reduceRight(
      (all, [start, end, title]) => `${all.slice(0, start)}<${all.slice(start, end)}→${title}>${all.slice(end)}`,
      text,
    )
    .replace(/\s+/g, " ")
    .trim();
}

test.each([
  ["[[Arecaceae|palms]] and [[banana]]s.", "<palms→Arecaceae> and <bananas→Banana>."],
  ["[[palm_family#Range|''their'' range]]", "<their range→Palm family>"],
  ["[[кит]]ове [[a]]<nowiki/>s", "<китове→Кит> <a→A>s"],
  ["[[AT&amp;T]] [[Caf%C3%A9|x]] caf&eacute;&#33;", "<AT&T→AT&T> <x→Café> café!"],
  ["[[Star Trek: Voyager]] [[CSI: Miami|CSI]]", "<Star Trek: Voyager→Star Trek: Voyager> <CSI→CSI: Miami>"],
  ["a[[File:P.jpg|thumb|A [[palm]] [http://x.org y]]] b", "a b"],
  ["a [[Datei:P|x]][[Bild:Q.PNG|y]][[category:Plants]][[de:Baum]] b", "a b"],
  ["[[:Category:Plants|plants]] [[wikt:tree|tree]] [[Benutzer:X|me]] [[#Top|up]]", "plants tree me up"],
  ["a {{box|x={{inner|[[B]]}}|{{{1}}}}} c", "a c"],
  ["a {{box|<!-- }} -->|<math>}}</math>}} c", "a c"],
  ['a<ref name="x" /> b<REF name=y>{{cite}} [[C]]</ref> d', "a b d"],
  ["<nowiki>[[not]] {{this}}</nowiki>", "[[not]] {{this}}"],
  ["a\n{| class=x\n| [[B]]\n{|\n|c\n|}\n| d\n|}\ne", "a e"],
  ["a\n== See [[B]] ==\n'''c''' <b>d</b>e<br/>f __NOTOC__ 1 < 2", "a c de f 1 < 2"],
  ["[https://example.org/a?b=c the site] or http://example.org/x now", "the site or now"],
])("%j reads as %j", (source, expected) => {
  expect(render(source)).toBe(expected);
  expect(parseWikitext(source, wiki).broken).toBe(false);
});

test.each([
  ["a {{open [[B]] {{closed}} c", "a open <B→B> c"],
  ["a [[open and [[B]] c", "a open and <B→B> c"],
  ["a <ref>open [[B]]", "a open <B→B>"],
  ["a <!-- open [[B]]", "a"],
  ["a\n{|\n| open", "a"],
  ["a\n{|\n| open\n== Next ==\nb", "a b"],
])("the broken %j keeps what it can, and says so", (source, expected) => {
  expect(render(source)).toBe(expected);
  expect(parseWikitext(source, wiki).broken).toBe(true);
});

test.each(["{{a|", "[[a|", "{"])("an article that nests %j without end is left out", (opening) => {
  expect(parseWikitext(opening.repeat(200_000), wiki)).toBeUndefined();
});

// A scan that went back over the text would take minutes on these, and so run out of the test's time.
test.each(["<ref>", "<ref ", "<a ", "}}", "]]", "[", "\n{|", "\n=", "\n ", " ", ":", "&#", "__A", "A", "[[a]]", "[//"])(
  "200,000 of %j are read in one pass",
  (mark) => {
    expect(parseWikitext(`kept \n${mark.repeat(200_000)}`, wiki).text).toMatch(/^kept/);
  },
);

test("links lie in order within the text, whatever the markup", () => {
  const unit = fc.constantFrom(..."[[ ]] [ ] {{ }} | a é \n {| |} <ref> </ref> <!-- --> '' = : &amp; File:".split(" "));
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 40 }), (source) => {
      const { text, links } = parseWikitext(source, wiki);
      const offsets = [0, ...links.flatMap(([start, end]) => [start, end]), text.length];
      expect(offsets).toEqual(offsets.toSorted((a, b) => a - b));
    }),
    { seed: 1, numRuns: 1000 },
  );
});
