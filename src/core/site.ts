/** What lies beside the explorer, as its server tells it. */
export interface Site {
  /** The name of the model that was given to `kbvec explore`. */
  model?: string;
  /** Whether the WordNet samples are there. */
  wordnet: boolean;
}

export const SITE_FILES = {
  site: "site.json",
  model: "model.safetensors",
  animals: "samples/animals.tsv.gz",
  wordnet: "samples/wordnet.tsv.gz",
  wordnetLicence: "samples/wordnet-licence.txt",
};
