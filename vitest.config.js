import { globSync, readFileSync } from "node:fs";
import { defineConfig } from "vitest/config";

/** The system tests that read the public data in ../shared. KBVEC_WITHOUT_DATA leaves them out; otherwise they fail without it. */
const needingData = () =>
  globSync("test/system/*.test.ts").filter((path) => readFileSync(path, "utf8").includes("../shared"));

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: "unit",
          include: ["test/**/*.test.ts"],
          exclude: ["test/system/**"],
          testTimeout: 60_000,
          hookTimeout: 60_000,
        },
      },
      {
        test: {
          name: "system",
          include: ["test/system/**/*.test.ts"],
          exclude: process.env.KBVEC_WITHOUT_DATA ? needingData() : [],
          testTimeout: 300_000,
          hookTimeout: 300_000,
        },
      },
    ],
  },
});
