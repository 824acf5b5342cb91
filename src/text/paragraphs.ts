/** Prose that was wrapped by hand or by a mail program has no longer line. */
const WIDEST_WRAP = 132;
const SENTENCE_END = /[.!?:]["'”’)]*$/;

/** The lines of a block, joined again wherever a line was broken only because it was full. */
function unwrap(lines: string[]): string[] {
  const width = lines.reduce((most, line) => Math.max(most, line.length), 0);
  if (width > WIDEST_WRAP || !SENTENCE_END.test(lines.at(-1)!)) return lines;
  const goesOn = (line: string, next = "") =>
    !SENTENCE_END.test(line) && (/^\p{Ll}/u.test(next) || line.length + next.split(" ", 1)[0].length >= width);
  return lines
    .map((line, at) => line + (goesOn(line, lines[at + 1]) ? " " : "\n"))
    .join("")
    .split("\n");
}

/** The stretches of a text that no sentence runs past: its lines, or the paragraphs of wrapped prose. */
export function paragraphsOf(text: string): string[] {
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim());
  const blocks = lines.join("\n").split(/\n{2,}/);
  return blocks.flatMap((block) => unwrap(block.trim().split("\n"))).filter(Boolean);
}
