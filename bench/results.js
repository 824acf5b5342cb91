import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** A folder of raw results, so that no long run is made twice. Deleting a file repeats its run. */
export class Results {
  constructor(folder) {
    this.folder = folder;
    mkdirSync(folder, { recursive: true });
  }

  path(name) {
    return join(this.folder, name);
  }

  async kept(name, work) {
    const path = this.path(`${name}.json`);
    if (!existsSync(path)) {
      console.error(`Running ${name}`);
      writeFileSync(path, JSON.stringify(await work()));
    }
    return JSON.parse(readFileSync(path, "utf8"));
  }
}
