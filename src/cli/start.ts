#!/usr/bin/env node
// Node keeps the compiled code of main.js, which shortens every later start.
import { enableCompileCache } from "node:module";
import { join } from "node:path";

// The default folder is in the system's temporary one, where another user could plant code.
enableCompileCache(join(import.meta.dirname, "cache"));
await import("./main.js");
