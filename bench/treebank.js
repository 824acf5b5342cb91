// The subject-verb-object facts that the arcs of a Universal Dependencies treebank state.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";

const NOUN = /^(NOUN|PROPN)$/;
const NEGATION = /^(not|never|no|neither|nor)$/;

function toWord(line) {
  const [id, form, lemma, tag, , , head, relation, enhanced] = line.split("\t");
  const arcs = { basic: [[head, relation]], enhanced: enhanced.split("|").map((arc) => arc.split(/:(.*)/, 2)) };
  return { id, form: form.toLowerCase(), lemma: lemma.toLowerCase(), tag, arcs };
}

/** Every verb with a noun for its subject and a noun for its object, none of the three negated. */
function factsOf(words, graph) {
  const under = (head, pattern) =>
    words.filter((word) => word.arcs[graph].some(([id, relation]) => id === head.id && pattern.test(relation)));
  const stands = (word) => !under(word, /^(advmod|det|cc)/).some(({ lemma }) => NEGATION.test(lemma));
  const nouns = (verb, pattern) => under(verb, pattern).filter((word) => NOUN.test(word.tag) && stands(word));
  return words
    .filter((word) => word.tag === "VERB" && stands(word))
    .flatMap((verb) =>
      nouns(verb, /^nsubj$/).flatMap((subject) =>
        nouns(verb, /^obj$/).map((object) => [subject.form, verb.lemma, object.form]),
      ),
    );
}

/** Sentences with their facts by the basic and the enhanced arcs. Documents go to the two halves in turn. */
export function readTreebank(path) {
  let documents = 0;
  const blocks = gunzipSync(readFileSync(path)).toString().trim().split("\n\n");
  return blocks.map((block) => {
    if (block.includes("# newdoc")) documents++;
    const words = block.match(/^\d+\t.*/gm).map(toWord);
    const [basic, enhanced] = ["basic", "enhanced"].map((graph) => factsOf(words, graph));
    return { text: /^# text = (.*)/m.exec(block)[1], half: documents % 2 ? "tuning" : "held-out", basic, enhanced };
  });
}

const names = (label, word) => [label, ...label.split(/[_-]/)].some((part) => part.toLowerCase() === word);

/** A label is right if the arc's word is one of its words. */
export const states = ({ head, relation, tail }, [subject, verb, object]) =>
  names(head, subject) && names(relation, verb) && names(tail, object);
