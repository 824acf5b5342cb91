// Links the entities of a news article: node main.js [DUMP ARTICLE]
// wiki.xml has the shape of Wikipedia's pages-articles.xml.bz2, which can take its place.
import { readFile } from "node:fs/promises";
import { accumulate, createLinker } from "kbvec";

const [dump = new URL("wiki.xml", import.meta.url), article = new URL("article.txt", import.meta.url)] =
  process.argv.slice(2);

const linker = await createLinker(await accumulate(dump));
for (const { text, label, score } of await linker.link(await readFile(article, "utf8"))) {
  console.log(`${text} -> ${label} (${score.toFixed(2)})`);
}
