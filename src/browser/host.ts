// The worker that runs a page's long calls.
import * as api from "../node/index.js";
import { Channel } from "./channel.js";
import { parentPort } from "./parent.js";

new Channel(parentPort.postMessage, (onMessage) => parentPort.on("message", onMessage), { ...api });
