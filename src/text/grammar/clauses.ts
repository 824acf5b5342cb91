// The subject, verb and direct object of each clause, by rules over a row of phrases.
import { type NounPhrase, type Phrase, toPhrases, type VerbGroup } from "./phrases.js";
import type { Word } from "./words.js";

export type Clause = [subject: string, verb: string, object: string];

/** A longer run of words is a list or a table, and the rules would take quadratic time on it. */
const MOST_WORDS = 250;
const MOST_CONJUNCTS = 16;

const oneOf = (words: string) => new Set(words.split(/\s+/));
/** A noun after one of these is no direct object. */
const INTRANSITIVE = oneOf("become remain seem go come die arrive happen stay look live appear last occur exist");
/** A noun after one of these is most often the subject of a clause of its own. */
const REPORTING = oneOf("say think believe hope suggest claim argue know insist feel guess");
const QUOTING = oneOf("say write add explain note ask reply comment warn recall conclude");
/** A clause may follow one of these with no "that". */
const TAKING_CLAUSES = oneOf(`say think believe hope suggest claim argue know insist feel guess show find indicate mean
  ensure realize realise decide agree announce report note state reveal confirm hear expect wish doubt assume suppose
  admit fear bet notice understand discover learn conclude predict warn add estimate prove deny seem appear imagine`);
/** An adjective after the object of one of these describes it: "keeps the room warm". */
const RESULTING = oneOf("make keep find leave get consider declare render hold set turn call have want like drive");
const DITRANSITIVE = oneOf("give send offer tell show grant award pay bring teach owe lend sell hand cost deny earn");
/** Before a clause, the noun after one of these is an indirect object: "urged the king to act". */
const ADDRESSING = oneOf(
  "ask urge convince persuade inform instruct advise notify warn remind assure promise allow permit",
);
/** Any other lone noun after "tell" is the hearer. */
const TOLD = oneOf("story stories tale tales truth lie lies joke jokes difference");
/** Adverbs that may open an object: "lost only two games". */
const GRADING = oneOf("only just even yet also nearly almost approximately roughly quite");
const NOMINATIVE = oneOf("i we he she they");
const PARTICLES = oneOf("up out down off away back");
/** Prepositions that also open clauses. */
const OPENERS = oneOf("after before since until as");
/** After a noun and with no auxiliary, these describe it: "a town called Bath". */
const NAMING = oneOf("called named titled entitled dubbed termed known based");
/** A clause after one of these says when, how or that something happened, and does not act on it. */
const CIRCUMSTANCE = oneOf(
  "time times day days year years moment way reason place fact idea belief evidence claim news sign extent",
);
/** An -ing form after one of these is a verb, whatever the tagger took it for. */
const BEFORE_GERUND = oneOf("start begin stop keep continue finish quit enjoy avoid try like love hate");
/** The verb after the object of one of these is an infinitive: "let the dog chase cats". */
const CAUSING = oneOf("let help make have watch");
/** These say how long, unless they follow a verb of spending. */
const DURATION = /^((second|minute|hour|day|week|month|year)s?|times)$/;
const SPENDING = oneOf("take spend have need require waste give get serve");
const RECIPIENT = /^(me|us|him|them|.*sel(f|ves))$/;
/** A second noun after one of these says what the first is or becomes: "made him a knight". */
const APPOINTING = oneOf("make call name consider declare elect appoint crown proclaim");
/** Verbs whose past has no ending, and plurals that have none. */
const UNCHANGING = oneOf("put set cut hit let beat cost hurt read spread shut split cast quit have do");
const PLURAL = oneOf(`people men women children police staff cattle fish sheep deer mice geese teeth feet data media
  bacteria fungi algae larvae clergy personnel crew team family government band cavalry infantry`);

const isPlural = ({ word }: NounPhrase) => word.endsWith("s") || PLURAL.has(word);

/** In "the paper and pencil test" and "the Baltimore and Ohio Railroad", the first noun only describes the last. */
function mayDescribe(first: NounPhrase, last: NounPhrase): boolean {
  if (first.isPronoun || isPlural(first) || last.hasDeterminer || !last.isModified) return false;
  // "A great location and friendly staff" are two things.
  if (first.isDescribed && last.isDescribed) return false;
  return !first.isName || !last.isName || (first.hasDeterminer && !first.isModified);
}

class Parse {
  /** The subjects of each finite verb so far, by its place. */
  readonly #subjects = new Map<number, NounPhrase[]>();
  /** The places of the nouns that are objects. */
  readonly #objects = new Set<number>();

  constructor(private readonly phrases: Phrase[]) {}

  *clauses(): Generator<Clause> {
    const labelsOf = (nouns: NounPhrase[]) => nouns.flatMap(({ label }) => label ?? []);
    let isDenied = false;
    for (const [at, verb] of this.phrases.entries()) {
      if (verb.kind !== "verb") continue;
      const objects = this.#objectsOf(at, verb);
      const isIntroduced = verb.form === "bare" && this.#is(at - 1, "noun") && this.phrases[at - 2]?.word === "for";
      if (verb.form !== "finite" && !(isIntroduced && !this.#is(at - 3, "verb"))) continue;
      const subjects = isIntroduced ? [this.#noun(at - 1)] : this.#subjectsOf(at, verb);
      if (!isIntroduced) this.#subjects.set(at, subjects);
      if (!isIntroduced && this.#disagrees(at, verb, subjects)) continue;
      // "Cats do not eat fish or drink tea" denies both.
      const before = this.phrases[at - 1];
      isDenied = verb.isNegated || (isDenied && before?.kind === "and" && before.word !== "but");
      if (isDenied || before?.word === "nor" || [...subjects, ...objects].some((noun) => noun.isNegated)) continue;
      for (const subject of labelsOf(subjects))
        for (const object of labelsOf(objects)) yield [subject, verb.lemma, object];
    }
  }

  /** A singular noun before a verb with no ending is half of a compound, as in "tap water". */
  #disagrees(at: number, { word, lemma, hasAuxiliary }: VerbGroup, subjects: NounPhrase[]): boolean {
    if (word !== lemma || hasAuxiliary || UNCHANGING.has(word) || subjects.length !== 1) return false;
    const [subject] = subjects;
    return !subject.isPronoun && !isPlural(subject) && this.phrases[at - 1] === subject;
  }

  #is(at: number, kind: Phrase["kind"]): boolean {
    return this.phrases[at]?.kind === kind;
  }

  #noun(at: number): NounPhrase {
    return this.phrases[at] as NounPhrase;
  }

  /** Whether the phrase is a verb that needs a subject, and not a participle that describes the noun before it. */
  #isPredicate(at: number): boolean {
    const verb = this.phrases[at];
    if (verb?.kind !== "verb" || verb.form !== "finite") return false;
    if (verb.hasAuxiliary || verb.word === verb.lemma || verb.word.endsWith("s")) return true;
    return !NAMING.has(verb.word) && !this.#is(at + 1, "preposition");
  }

  /** The place after a noun and its complements, as in "the roof of the house". */
  #pastComplements(at: number): number {
    while (this.phrases[at + 1]?.word === "of" && this.#is(at + 2, "noun")) at += 2;
    return at + 1;
  }

  #objectsOf(place: number, verb: VerbGroup): NounPhrase[] {
    if (!verb.isActive || INTRANSITIVE.has(verb.lemma) || (NAMING.has(verb.word) && !verb.hasAuxiliary)) return [];
    let at = place + (PARTICLES.has(this.phrases[place + 1]?.word) ? 2 : 1);
    if (GRADING.has(this.phrases[at]?.word)) at++;
    if (!this.#is(at, "noun")) return this.#frontedObject(place, verb, at);
    if (
      (DITRANSITIVE.has(verb.lemma) || (RECIPIENT.test(this.#noun(at).word) && !APPOINTING.has(verb.lemma))) &&
      this.#is(at + 1, "noun") &&
      !this.#noun(at + 1).isTime
    )
      at++;
    else if (verb.lemma === "tell" && !TOLD.has(this.#noun(at).word)) return [];
    const isAddressed = (this.phrases[at + 1] as VerbGroup)?.form === "bare" || this.phrases[at + 1]?.word === "that";
    if (this.#noun(at).isTime || (ADDRESSING.has(verb.lemma) && isAddressed)) return [];
    if (BEFORE_GERUND.has(verb.lemma) && this.#noun(at).opening.endsWith("ing")) return [];
    if (DURATION.test(this.#noun(at).word) && !SPENDING.has(verb.lemma)) return [];
    // In "…, said Smith", the noun is the subject.
    if (QUOTING.has(verb.lemma) && this.#is(place - 1, "comma")) return [];
    if (REPORTING.has(verb.lemma) && this.phrases.some((_, later) => later > at && this.#isPredicate(later))) return [];
    if (this.#isPredicate(this.#pastComplements(at)) && !this.#is(place - 1, "relative")) return [];
    if (this.#isCutShort(at) && !RESULTING.has(verb.lemma)) return [];

    const places = this.#conjunctsFrom(at, verb);
    for (const each of places) this.#objects.add(each);
    const nouns = places.map((each) => this.#noun(each));
    return nouns.length > 1 && mayDescribe(nouns[0], nouns.at(-1)!) ? nouns.slice(-1) : nouns;
  }

  /** Whether the phrase seems to go on, past a word that got the wrong tag: "a flash light", "the game winning goal". */
  #isCutShort(at: number): boolean {
    const [noun, next, after] = this.phrases.slice(at, at + 3) as [NounPhrase, Phrase?, Phrase?];
    if (!next || noun.isPronoun) return false;
    // In "the man who plays Batman shoots the thief", a verb was taken for the phrase's noun.
    if (isPlural(noun))
      return noun.isModified && next.kind === "noun" && next.hasDeterminer && !next.isTime && after?.kind !== "verb";
    if (next.kind === "adjective") return after?.kind !== "preposition" && after?.kind !== "verb";
    const goesOn = after?.kind === "noun" && !after.hasDeterminer && !after.isPronoun && !after.isName;
    const isParticiple = next.kind === "verb" && next.form === "participle" && next.word !== "using";
    return (goesOn && isParticiple) || (after?.kind === "noun" && /^[/&#]$/.test(next.word));
  }

  /** The places of the nouns in a list of objects. "A, B and C" is a list only once its "and" has come. */
  #conjunctsFrom(at: number, verb: VerbGroup): number[] {
    const places = [at];
    for (let next = at + 1, listed: number[] = []; listed.length < MOST_CONJUNCTS; next += 2) {
      // In "a dish of rice and a cup", the determiner shows that the cup is not something that the dish is of.
      const from = next;
      next = this.#pastComplements(next - 1);
      const isUnclear = next > from && listed.length === 0;
      if (this.#is(next, "comma") && this.#is(next + 1, "and") && listed.length > 0) next++;
      if (isUnclear && !this.#noun(next + 1)?.hasDeterminer) break;
      const isLast = this.#is(next, "and") && this.phrases[next].word !== "but";
      if (!(isLast || this.#is(next, "comma")) || !this.#is(next + 1, "noun") || this.#isPredicate(next + 2)) break;
      listed.push(next + 1);
      if (!isLast) continue;
      if (!this.#mayBeVerb(next + 1, at, verb) && !this.#opensClause(next + 1)) places.push(...listed);
      break;
    }
    return places;
  }

  /** In "enters the town and flows north", a bare word with the verb's ending follows an object that is not bare. */
  #mayBeVerb(at: number, first: number, { word, lemma }: VerbGroup): boolean {
    const [noun, object] = [this.#noun(at), this.#noun(first)];
    const isAlike = word === lemma ? !isPlural(noun) : word.endsWith("s") && isPlural(noun) && !isPlural(object);
    const isBare = noun.opening === noun.word && !noun.isName && !noun.isPronoun;
    const goesOn = this.#is(at + 1, "noun") || this.#is(at + 1, "preposition") || this.#is(at + 1, "adverb");
    return isAlike && isBare && goesOn && (object.hasDeterminer || object.isName);
  }

  /** In "sold the farm and the price of land fell", the noun after "and" is a subject. */
  #opensClause(at: number): boolean {
    while (this.#is(at + 1, "preposition") && this.#is(at + 2, "noun")) at += 2;
    return this.#isPredicate(at + 1);
  }

  /** The object of a relative clause, as in "the house (that) Jack built". `next` is the place after the verb. */
  #frontedObject(place: number, verb: VerbGroup, next: number): NounPhrase[] {
    const isIntroduced = this.#is(place - 2, "relative");
    const at = place - (isIntroduced ? (this.#is(place - 3, "comma") ? 4 : 3) : 2);
    if (!this.#is(place - 1, "noun") || !this.#is(at, "noun") || REPORTING.has(verb.lemma)) return [];
    const after = this.phrases[next];
    const takesClause = after?.kind === "subordinator" || (after?.kind === "verb" && after.form !== "finite");
    const isStranded =
      after?.kind === "preposition" && !((isIntroduced || verb.hasAuxiliary) && this.#is(next + 1, "noun"));
    // "In the end the city fell" has no relative clause.
    const isSetting = this.#is(at - 1, "preposition") && !this.#hasVerbSinceBreak(at - 1);
    const noun = this.#noun(at);
    const isAntecedent = (isIntroduced || noun.hasDeterminer) && !noun.isTime && !CIRCUMSTANCE.has(noun.word);
    return isAntecedent && !takesClause && !isStranded && !isSetting ? [noun] : [];
  }

  #subjectsOf(place: number, verb: VerbGroup): NounPhrase[] {
    let at = place - 1;
    const isPlain = verb.word === verb.lemma && !verb.hasAuxiliary;
    if (isPlain && this.#is(at, "noun") && CAUSING.has((this.phrases[at - 1] as VerbGroup)?.lemma)) return [];
    while (this.#is(at, "adverb")) at--;
    if (this.#is(at, "and")) return this.#sharedSubjects(at, verb);
    if (this.#is(at, "relative")) {
      at -= this.#is(at - 1, "comma") ? 2 : 1;
      // In "the roof of the house that leaks", either noun may be meant.
      const isUnclear = this.phrases[at - 1]?.word === "of";
      return this.#is(at, "noun") && !isUnclear && !this.#noun(at).isTime ? [this.#noun(at)] : [];
    }
    if (this.#is(at, "comma")) at = this.#beforeAside(at);
    else if (this.#noun(at)?.isTime && this.#is(at - 1, "noun")) at--;
    if (!this.#is(at, "noun")) return [];

    // In "the roof of the house", the first noun is the head.
    const subjects: NounPhrase[] = [];
    while (subjects.length < MOST_CONJUNCTS) {
      const { word } = this.phrases[at - 1] ?? {};
      if (NOMINATIVE.has(this.#noun(at).word)) return [this.#noun(at)];
      if (this.#is(at - 1, "preposition") && !OPENERS.has(word)) {
        // In "the people named in the report have", the participle is passed over.
        if (verb.hasAuxiliary && this.#isDescription(at - 2)) at--;
        if (!this.#is(at - 2, "noun") || this.#noun(at - 2).isTime) return [];
        subjects.length = 0;
      } else {
        // In "raising prices hurts sales", the subject is the raising.
        if (this.#objects.has(at) || (this.phrases[at - 1] as VerbGroup)?.form === "participle") return [];
        if (subjects.length > 0 && this.#is(at - 1, "comma") && this.#isInList(at)) return [];
        if (!verb.hasAuxiliary && this.#completesVerb(at)) return [];
        if (subjects.length > 0 && mayDescribe(this.#noun(at), subjects[0]) && !subjects[0].isName) break;
        subjects.unshift(this.#noun(at));
        const isJoined = this.#is(at - 1, "and") && word !== "but" && this.#is(at - 2, "noun");
        if (!isJoined || this.#hasVerbSinceBreak(at - 2)) break;
      }
      at -= 2;
    }
    return subjects;
  }

  /** In "they lack tools considered standard", the noun belongs to the verb before it. */
  #completesVerb(at: number): boolean {
    const before = this.phrases[at - 1];
    return before?.kind === "verb" && !before.isPassive && !TAKING_CLAUSES.has(before.lemma);
  }

  #isDescription(at: number): boolean {
    return this.#is(at, "verb") && this.#is(at - 1, "noun") && !this.#isPredicate(at);
  }

  /** Whether the noun is a later one of some examples, as in "firms such as A, B and C". */
  #isInList(at: number): boolean {
    while (this.#is(at - 1, "comma") && this.#is(at - 2, "noun")) at -= 2;
    return /^(as|like|including)$/.test(this.phrases[at - 1]?.word);
  }

  /** Whether a verb comes between the phrase and the clause's start. */
  #hasVerbSinceBreak(at: number): boolean {
    while (at >= 0 && !this.#is(at, "verb") && !this.#is(at, "comma") && !this.#is(at, "subordinator")) at--;
    return this.#is(at, "verb");
  }

  /** The place of the noun before an aside, as in "Curie, a physicist, found", or −1. */
  #beforeAside(comma: number): number {
    const opening = this.phrases.findLastIndex(({ kind }, at) => at < comma && kind === "comma");
    // After another noun, or after a comma that follows one, it is an item of a list.
    const isListed = this.#is(opening - 2, "noun") || (this.#is(opening - 2, "comma") && this.#isInList(opening - 1));
    if (isListed || this.#isPredicate(opening + 1)) return -1;
    return this.#is(opening - 1, "noun") && !this.#hasVerbSinceBreak(opening - 1) ? opening - 1 : -1;
  }

  /** A verb after "and" shares the subject of the latest one that it agrees with. */
  #sharedSubjects(place: number, verb: VerbGroup): NounPhrase[] {
    // In "they plan to mend it and sell the parts", it goes with the infinitive.
    const before = this.phrases
      .slice(0, place)
      .findLast((phrase, at) => phrase.kind === "verb" && !this.#is(at - 1, "comma")) as VerbGroup | undefined;
    if (before?.form === "bare" && verb.word === verb.lemma && !verb.hasAuxiliary) return [];
    const tense = ({ word, lemma }: VerbGroup) => (word === lemma ? "plain" : word.endsWith("s") ? "present" : "past");
    const found = [...this.#subjects].findLast(([at, subjects]) => {
      const earlier = this.phrases[at] as VerbGroup;
      const agrees =
        verb.hasAuxiliary || tense(earlier) === tense(verb) || (earlier.lemma === "be" && tense(verb) !== "plain");
      return subjects.length > 0 && agrees && !this.#is(at - 1, "relative");
    });
    // In "was sold and renamed Star", the second verb is passive too.
    const isPassive = found && (this.phrases[found[0]] as VerbGroup).isPassive && verb.word.endsWith("ed");
    const mayBePassive = isPassive && !verb.hasAuxiliary && !this.#noun(place + 2)?.hasDeterminer;
    return found && !mayBePassive ? found[1] : [];
  }
}

/** The words outside all brackets, and those in each pair. */
function splitAsides(words: Word[]): Word[][] {
  const parts: Word[][] = [[]];
  const open = [parts[0]];
  for (const word of words) {
    if (word.text === "(" || word.text === "[") open.push(parts[parts.push([]) - 1]);
    else if (word.text !== ")" && word.text !== "]") open.at(-1)!.push(word);
    else if (open.length > 1) open.pop();
  }
  return parts;
}

/** A question, a negated clause or a pronoun yields nothing. */
export function findClauses(words: Word[]): Clause[] {
  if (words.length > MOST_WORDS || words.slice(-2).some(({ text }) => text.includes("?"))) return [];
  return splitAsides(words).flatMap((part) => [...new Parse(toPhrases(part)).clauses()]);
}
