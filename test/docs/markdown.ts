import { readFileSync } from "node:fs";

/** The fenced blocks of one language in a page. */
export function codeBlocks(page, language) {
  return Array.from(readFileSync(page, "utf8").matchAll(/^```(\w*)\n(.*?)^```/gms))
    .filter(([, name]) => name === language)
    .map(([, , code]) => code);
}

/** An example with its budget of time cut down. */
export const shortened = (code) => code.replaceAll(/\btime: \d+/g, "time: 0.2");
