export interface Word {
  text: string;
  /** In lower case, with contractions spelt out. */
  lower: string;
  /** A part of speech of Universal Dependencies. */
  tag: string;
  /** Of a verb, its dictionary form. */
  lemma: string;
}

export const POSSESSIVE = /^(my|your|his|her|its|our|their|whose)$/;

export const isNoun = (word?: Word): boolean => word?.tag === "NOUN" || word?.tag === "PROPN";
export const isVerb = (word?: Word): boolean => word?.tag === "VERB" || word?.tag === "AUX";
export const isGenitive = (word?: Word): boolean => word?.tag === "PART" && /^['’]s?$/.test(word.lower);
export const isParticiple = ({ tag, lower, lemma }: Word): boolean =>
  tag === "VERB" && lower !== lemma && !lower.endsWith("s");
