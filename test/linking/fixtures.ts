import { Random } from "../../src/core/random.js";

/** A document from text in which links are written `[[Title]]` or `[[Title|anchor]]`. */
export function article(title, marked) {
  const links = [];
  let text = "";
  for (const [at, piece] of marked.split(/\[\[|\]\]/).entries()) {
    const [target, anchor = target] = piece.split("|");
    if (at % 2 === 1) links.push([text.length, text.length + anchor.length, target]);
    text += anchor;
  }
  return { title, text, links };
}

const TOPICS = [
  {
    words: "city river capital museum railway mayor streets tourists bridge cathedral".split(" "),
    links: ["Paris", "France", "Seine", "Louvre", "Lyon", "Eiffel Tower", "Mercury Hotel|Mercury"],
  },
  {
    words: "myth prince lover war hero gods goddess arrow queen siege".split(" "),
    links: ["Paris (mythology)|Paris", "Helen of Troy|Helen", "Troy", "Achilles", "Hector", "Mercury (god)|Mercury"],
  },
  {
    words: "compiler program code language library syntax types software search server".split(" "),
    links: ["C++", "C (language)|C", "Yahoo!", "Málaga", "東京都", "Unix"],
  },
];

/** Articles on three topics, of which the first is the commonest. `Paris` and `Mercury` mean one thing in each of two. */
export function wiki({ articles = 60, seed = 1 } = {}) {
  const random = new Random(seed);
  const pick = (items) => items[random.below(items.length)];
  return Array.from({ length: articles }, (_, at) => {
    const { words, links } = TOPICS[[0, 1, 0, 2, 0, 1][at % 6]];
    const sentence = () => `The ${pick(words)} of [[${pick(links)}]] and ${pick(words)} in a ${pick(words)}.`;
    return article(`Article ${seed}-${at}`, Array.from({ length: 8 }, sentence).join(" "));
  });
}

export const jsonLines = (pages) => Buffer.from(pages.map((page) => JSON.stringify(page)).join("\n"));

/** Articles that link within one of twelve groups of entities, among words that say little of the group. */
export function groupedWiki(articles = 240) {
  const random = new Random(3);
  return Array.from({ length: articles }, (_, at) => {
    const group = at % 12;
    const noise = () => `w${random.below(60)}`;
    const mention = () => `${noise()} ${noise()} g${group} [[E${group}x${random.below(20)}|it]] ${noise()} ${noise()}`;
    return article(`E${group}x${Math.floor(at / 12)}`, Array.from({ length: 8 }, mention).join("\n"));
  });
}
