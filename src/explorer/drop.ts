import { useLayoutEffect, useState } from "preact/hooks";

/** The files that lie directly in a folder, by name. Hidden ones are left out. */
async function filesIn(folder: FileSystemDirectoryEntry): Promise<File[]> {
  const reader = folder.createReader();
  const read = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
  const entries: FileSystemEntry[] = [];
  for (let more; (more = await read()).length > 0;) entries.push(...more);
  const files = entries.filter(({ isFile, name }) => isFile && !name.startsWith(".")) as FileSystemFileEntry[];
  if (files.length === 0) throw new Error(`${folder.name}: the folder holds no files.`);
  files.sort((a, b) => (a.name < b.name ? -1 : 1));
  return Promise.all(files.map((entry) => new Promise<File>((resolve, reject) => entry.file(resolve, reject))));
}

interface Dropped {
  onFiles(files: File[]): void;
  onFolder(name: string, files: Promise<File[]>): void;
}

/** Hands over what is dropped anywhere, and tells whether something is being held over the page. */
export function useDrop({ onFiles, onFolder }: Dropped): boolean {
  const [isOver, setOver] = useState(false);
  // A plain effect runs only after the next paint, and a drop before that would get the old settings.
  useLayoutEffect(() => {
    function onDrag(event: DragEvent) {
      if (!event.dataTransfer?.types.includes("Files")) return;
      const { files, items } = event.dataTransfer;
      event.preventDefault();
      setOver(event.type === "dragover");
      if (event.type !== "drop" || files.length === 0) return;
      const entry = files.length === 1 ? items[0].webkitGetAsEntry() : null;
      if (entry?.isDirectory) onFolder(entry.name, filesIn(entry as FileSystemDirectoryEntry));
      else onFiles([...files]);
    }
    const controller = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const)
      addEventListener(type, onDrag, { signal: controller.signal });
    return () => controller.abort();
  });
  return isOver;
}
