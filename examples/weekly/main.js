// Adds this week's facts to last week's model: node main.js [MODEL FACTS]
import { existsSync } from "node:fs";
import { loadModel, train, updateModel } from "kbvec";

const [path = "staff.safetensors", facts = new URL("this-week.csv", import.meta.url)] = process.argv.slice(2);
// The first run has no model yet.
if (!existsSync(path)) await train(new URL("../spreadsheet/staff.csv", import.meta.url), { output: path });

const lastWeek = await loadModel(path);
const model = await updateModel(lastWeek, facts);
await model.save(path);

// Old entities keep their ids, so the new ones come last.
for (let id = lastWeek.entities.size; id < model.entities.size; id++) {
  const newcomer = model.entities.at(id);
  const [nearest] = await model.neighbors(newcomer);
  console.log(`${newcomer} is new, and most like ${nearest.label}.`);
}
