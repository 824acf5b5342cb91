// Workers' scripts travel as strings in ordinary modules, and start from blob: URLs. So no bundler has to know that
// there are workers, and the package may come from another origin, from which a worker cannot start.
import scripts from "kbvec:worker-scripts";
import { pause } from "./pause.js";

const STATIC_IMPORT = /"kbvec:\/([\w.-]+)"/g;

const urls = new Map<string, Promise<string>>();

async function link(name: string): Promise<string> {
  // A script may import dozens of others, and starting all their requests at once would hold up the page.
  await pause();
  const { default: text } = await scripts[name]();
  const imported = await Promise.all(Array.from(text.matchAll(STATIC_IMPORT), ([, other]) => scriptUrl(other)));
  const linked = text.replaceAll(STATIC_IMPORT, () => `"${imported.shift()}"`);
  return URL.createObjectURL(new Blob([linked], { type: "text/javascript" }));
}

export function scriptUrl(name: string): Promise<string> {
  if (!urls.has(name)) {
    const url = link(name);
    urls.set(name, url);
    // The network may be back for the next call.
    url.catch(() => urls.delete(name));
  }
  return urls.get(name)!;
}
