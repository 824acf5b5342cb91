const UNTIDY = /[^!-~ ]|[_#]| {2}|^ | $/;

/** Underscores and every kind of space become single spaces, and direction marks and the `#section` go. */
function tidy(title: string): string {
  return title
    .replace(/(?!^)#.*|[\u200e\u200f\u202a-\u202e]/gs, "")
    .replace(/[\s_]+/g, " ")
    .trim()
    .normalize();
}

/** A title as MediaWiki stores it. Most wikis capitalise the first letter; Wiktionary does not. */
export function normalizeTitle(title: string, capitalize = true): string {
  const tidied = UNTIDY.test(title) ? tidy(title) : title;
  if (!capitalize || tidied === "") return tidied;
  const [first] = tidied;
  const capital = first.toUpperCase();
  // MediaWiki leaves alone the letters whose capital is two letters (ß), and Georgian, which has no title case.
  if (capital === first || capital.length !== first.length || /\p{sc=Georgian}/u.test(first)) return tidied;
  return capital + tidied.slice(first.length);
}
