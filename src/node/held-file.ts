import { closeSync, openSync, readSync } from "node:fs";
import { InputError } from "../core/errors.js";
import type { HeldFile } from "../core/io.js";

/** The system reads no more in one call. */
const MOST_READ_BYTES = 2 ** 30;

const unreferenced = /* @__PURE__ */ new FinalizationRegistry<number>(closeSync);

/** `fail` is handed what a system call throws. */
export function holdFile(path: string, fail: (error: unknown) => never): HeldFile {
  const attempt = <Result>(call: () => Result): Result => {
    try {
      return call();
    } catch (error) {
      return fail(error);
    }
  };
  const descriptor = attempt(() => openSync(path, "r"));
  const file: HeldFile = {
    read(start, end) {
      const bytes = Buffer.allocUnsafeSlow(end - start);
      for (let done = 0; done < bytes.length;) {
        const wanted = Math.min(bytes.length - done, MOST_READ_BYTES);
        const count = attempt(() => readSync(descriptor, bytes, done, wanted, start + done));
        if (count === 0) throw new InputError("the file was cut short while it was in use.", { file: path });
        done += count;
      }
      return bytes;
    },
    close: () => void (unreferenced.unregister(file) && closeSync(descriptor)),
  };
  unreferenced.register(file, descriptor, file);
  return file;
}
