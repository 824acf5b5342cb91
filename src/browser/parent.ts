// A worker's ties to whoever started it. In workers it stands in for page.ts and for node:worker_threads.
import { createBirpc } from "birpc";
import type { Page } from "./page.js";

/** The first message brings a port to the page, and no other has one. */
const pagePort = new Promise<MessagePort>((resolve) =>
  addEventListener("message", ({ ports }) => resolve(ports[0]), { once: true }),
);

export const page: Page = createBirpc<Page>(
  {},
  {
    post: async (message) => (await pagePort).postMessage(message),
    on: (listener) => void pagePort.then((port) => (port.onmessage = ({ data }) => listener(data))),
    timeout: -1,
  },
);

export const parentPort = {
  postMessage: (message: unknown) => postMessage(message),
  on(_event: "message", listener: (message: unknown) => void): void {
    addEventListener("message", ({ data, ports }) => ports.length === 0 && listener(data));
  },
};

// The build turns every import() in a worker's script into a call of this.
Object.assign(globalThis, { importScript: async (name: string) => import(await page.scriptUrl(name)) });
