import { randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, unlinkSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { LimitError } from "../core/errors.js";
import type { Scratch } from "../indexing/spool.js";

/** A temporary file, made on first use. It has no name once open, so even a killed process leaves nothing behind. */
export class ScratchFile implements Scratch {
  #descriptor?: number;

  write(start: number, bytes: Uint8Array): void {
    try {
      this.#descriptor ??= this.#open();
      for (let done = 0; done < bytes.length;) {
        done += writeSync(this.#descriptor, bytes, done, bytes.length - done, start + done);
      }
    } catch (cause) {
      const { code } = cause as NodeJS.ErrnoException;
      const advice = "Free some space there, or set TMPDIR to another folder.";
      throw new LimitError(`Counts could not be spilled to ${tmpdir()} (${code}). ${advice}`, { cause });
    }
  }

  read(start: number, into: Uint8Array): void {
    for (let done = 0; done < into.length;) {
      const count = readSync(this.#descriptor!, into, done, into.length - done, start + done);
      if (count === 0) throw new LimitError(`The temporary file in ${tmpdir()} was cut short. Run again.`);
      done += count;
    }
  }

  [Symbol.dispose](): void {
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }

  #open(): number {
    const path = join(tmpdir(), `kbvec-${randomUUID()}`);
    const descriptor = openSync(path, "wx+", 0o600);
    unlinkSync(path);
    return descriptor;
  }
}
