// Builds dist/: the library, the command line and the worker, and the same for browsers.
import { rmSync } from "node:fs";
import { buildBrowser } from "./browser.js";
import { buildExplorer } from "./explorer.js";
import { buildKernels } from "./kernels.js";
import { buildNode } from "./node.js";

await buildKernels();
rmSync("dist", { recursive: true, force: true });
await buildNode();
await buildBrowser();
await buildExplorer();
