import { InputError, LimitError } from "../core/errors.js";

const CAUSES: Record<string, string> = {
  EACCES: "permission denied. Check its owner and mode",
  EPERM: "permission denied. Check its owner and mode",
  EISDIR: "it is a folder, not a file. Name a file",
  ENOTDIR: "part of the path is a file, not a folder. Check the path",
  ENAMETOOLONG: "the name is too long. Choose a shorter one",
  EROFS: "the disk is read-only. Choose another path",
  ENOSPC: "the disk is full. Free some space, or choose another path",
  EDQUOT: "the disk quota is used up. Free some space, or choose another path",
  EFBIG: "the file is larger than the system allows. Choose a path on another disk",
};

export const notAFile = (file: string, action: "read" | "write"): InputError =>
  new InputError(`cannot ${action}: ${CAUSES.EISDIR}.`, { file });

/** A failed system call as one sentence that names the file. Any other error passes through. */
export function explainFailure(error: unknown, file: string, action: "read" | "write"): unknown {
  // A file that could not be written may fail to close as well.
  if (error instanceof SuppressedError) return explainFailure(error.suppressed, file, action);
  const { code, syscall, message } = (error ?? {}) as NodeJS.ErrnoException;
  if (!code || !syscall) return error;
  if (code === "ENOENT") {
    return new InputError(
      action === "read"
        ? "no such file or folder. Check the path."
        : "cannot write: its folder does not exist. Make it first.",
      {
        file,
      },
    );
  }
  const reason = `cannot ${action}: ${CAUSES[code] ?? message}.`;
  const full = code === "ENOSPC" || code === "EDQUOT" || code === "EFBIG";
  return full ? new LimitError(`${file}: ${reason}`) : new InputError(reason, { file });
}
