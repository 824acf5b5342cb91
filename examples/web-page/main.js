// Ships a model in a web page: node main.js, and then serve the folder site/ from any static host.
import { cpSync } from "node:fs";
import { train } from "kbvec";

cpSync(new URL("index.html", import.meta.url), "site/index.html");
cpSync(new URL(".", import.meta.resolve("kbvec/browser")), "site/kbvec", { recursive: true });

const model = await train(new URL("../spreadsheet/staff.csv", import.meta.url));
// Visitors can download the model, so it goes without its list of facts.
await model.save("site/staff.safetensors", { lean: true });
console.log("Wrote site/.");
