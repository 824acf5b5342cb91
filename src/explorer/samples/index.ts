import { type GraphSource, splitGraph } from "../../browser/index.js";
import { SITE_FILES } from "../../core/site.js";
import { type Choices, learnText, type Opener, readFacts, trainOn } from "../opening.js";
import { type Examples, subjectOf } from "../subject.js";

interface Sample {
  title: string;
  about: string;
  /** A taste of it. */
  fact: [head: string, relation: string, tail: string];
  needsWordnet?: boolean;
  open: Opener;
}

interface GraphSample extends Omit<Sample, "open"> {
  source(): Promise<GraphSource>;
  /** How many facts are held out for validation, and again for testing. */
  held: number;
  examples: Examples;
  /** For what the user leaves automatic. */
  preferred?: Choices;
}

function graphSample({ source, held, examples, preferred, ...sample }: GraphSample): Sample {
  const open: Opener = async (work) => {
    const graph = await readFacts(sample.title, await source(), { ...work, choices: {} });
    const { model = preferred?.model, dim = preferred?.dim } = work.choices;
    const choices = { ...work.choices, model, dim };
    return trainOn(sample.title, await splitGraph(graph, { valid: held, test: held }), { ...work, choices }, examples);
  };
  return { ...sample, open };
}

export const SAMPLES: Sample[] = [
  graphSample({
    title: "Countries",
    about: "Capitals, borders and languages, to check by eye.",
    fact: ["Norway", "continent", "?"],
    source: async () => [...(await import("./countries.js")).countryFacts()],
    held: 50,
    // A relation is then an offset, which is what an analogy looks for.
    preferred: { model: "transe", dim: 32 },
    examples: {
      question: { head: "Norway", relation: "continent" },
      label: "Sweden",
      analogy: ["France", "Paris", "Kenya"],
    },
  }),
  graphSample({
    title: "Animals",
    about: "Thousands of creatures and their families, from WordNet.",
    fact: ["?", "type_of", "big_cat_1"],
    needsWordnet: true,
    source: async () => SITE_FILES.animals,
    held: 400,
    examples: { question: { relation: "type_of", tail: "big_cat_1" }, label: "big_cat_1" },
  }),
  graphSample({
    title: "WordNet",
    about: "Tens of thousands of English meanings, and a map to match.",
    fact: ["door_1", "has_part", "?"],
    needsWordnet: true,
    source: async () => SITE_FILES.wordnet,
    held: 2000,
    examples: { question: { head: "door_1", relation: "has_part" }, label: "lawn_tennis_1" },
  }),
  {
    title: "Articles",
    about: "Learns from text with links, then tells which Mercury you mean.",
    fact: ["Mercury", "means", "?"],
    async open(work) {
      const corpus = new File([(await import("./articles.js")).dump], "articles.xml");
      return subjectOf("Articles", await learnText("Articles", corpus, work, { minCount: 1, encoding: "utf-8" }), {
        label: ":Mercury_(planet)",
        text: "Through a telescope, Mercury and Venus cross the Sun in their orbit.",
      });
    },
  },
];
