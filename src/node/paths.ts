import { stat } from "node:fs/promises";

const statOf = (path: string) => stat(path, { bigint: true }).catch(() => undefined);

export async function isFile(path: string): Promise<boolean> {
  return (await statOf(path))?.isFile() ?? false;
}

/** Whether two paths lead to one file, by any spelling or link. */
export async function areSameFile(first: string, second: string): Promise<boolean> {
  const [a, b] = await Promise.all([statOf(first), statOf(second)]);
  return Boolean(a?.isFile() && b && a.dev === b.dev && a.ino === b.ino);
}
