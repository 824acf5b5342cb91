import { OptionError } from "../core/errors.js";

/** What only the code that imported the package can do. Workers reach it through `parent.ts`. */
export interface Page {
  /** A path as a URL. */
  locate(path: string): Promise<string>;
  /** A URL from which any of the page's workers can import one of their scripts. */
  scriptUrl(name: string): Promise<string>;
  download(name: string, file: Blob): Promise<void>;
}

/** Longer than a browser takes to begin a download. */
const DOWNLOAD_MILLISECONDS = 60_000;

export const page: Page = {
  async locate(path) {
    return new URL(path, globalThis.document?.baseURI ?? location.href).href;
  },

  async scriptUrl(name) {
    return (await import("./scripts.js")).scriptUrl(name);
  },

  async download(name, file) {
    if (!globalThis.document) throw new OptionError(`A worker cannot download ${name}. Write to a WritableStream.`);
    const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MILLISECONDS);
  },
};
