/** The last part of a path, with either kind of slash. */
export const baseName = (path: string): string => path.split(/[/\\]/).at(-1)!;

/** A file's name without the ending that compression gave it. */
export const uncompressedName = (name: string): string => name.replace(/\.(gz|gzip|bz2|zst|zstd)$/i, "");
