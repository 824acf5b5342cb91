import { parentPort } from "node:worker_threads";
import { tasks as extraction } from "../extraction/tasks.js";
import { tasks as indexing } from "../indexing/tasks.js";
import { serveTasks } from "../kernels/serve.js";
import { tasks as models } from "../models/tasks.js";
import { tasks as training } from "../train/tasks.js";
import { tasks as vectors } from "../vectors/tasks.js";

const answer = serveTasks([...extraction, ...indexing, ...models, ...training, ...vectors]);
const port = parentPort!;
port.on("message", async (request) => port.postMessage(await answer(request)));
