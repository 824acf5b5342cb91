const SQLITE_BUSY = 5;

/**
 * Locks a file until the result is disposed of, or gives undefined where it is locked already. The system lets go when
 * the process ends, however it ends, and a network disk locks for all its machines. Node has such locks only in SQLite.
 */
export async function lockFile(path: string): Promise<Disposable | undefined> {
  const { DatabaseSync } = await import("node:sqlite");
  const held = new DisposableStack();
  try {
    held.use(new DatabaseSync(path)).exec("PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE");
  } catch (error) {
    // A disk with no locks can still be worked on, and one that cannot be written says why at the first write.
    if ((error as { errcode?: number }).errcode === SQLITE_BUSY) return void held.dispose();
  }
  return held;
}
