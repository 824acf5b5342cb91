import { InputError, OptionError } from "../../core/errors.js";
import type { Chunks, Files } from "../../core/io.js";
import { openSource, writeStream } from "../../core/sources.js";
import { page } from "../page.js";

export async function collectBlob(chunks: Chunks): Promise<Blob> {
  const parts: Blob[] = [];
  for await (const chunk of chunks) parts.push(new Blob([chunk as Uint8Array<ArrayBuffer>]));
  return new Blob(parts, { type: "application/octet-stream" });
}

async function urlOf(path: string): Promise<URL> {
  const href = await page.locate(path).catch(() => Promise.reject(new InputError("this is no URL.", { file: path })));
  return new URL(href);
}

/** A page's files. As a source a path is a URL, relative to the page. As a target it is the name of a download. */
export const files: Files = {
  open: async (source, signal) => openSource(typeof source === "string" ? await urlOf(source) : source, signal),
  list: async () => undefined,
  async write(target, chunks) {
    return typeof target === "string" ? page.download(target, await collectBlob(chunks)) : writeStream(target, chunks);
  },
  async writeAll(outputs) {
    for (const output of outputs) await files.write(...output);
  },
  remove: async () => {},
};

export async function checkWritable(path: string): Promise<void> {
  throw new OptionError(`A page cannot keep ${path} and its checkpoints. Leave out output, and call save afterwards.`);
}
