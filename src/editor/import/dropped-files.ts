import { withPath } from '../../io/read/side-files.ts';

async function filesUnder(entry: FileSystemEntry): Promise<File[]> {
  // Such as .git, and the ._ files that macOS leaves beside the real ones.
  if (entry.name.startsWith('.')) return [];
  if (entry.isFile) {
    const file = await new Promise<File>((...settle) => (entry as FileSystemFileEntry).file(...settle));
    return [withPath(file, entry.fullPath.slice(1))];
  }

  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: File[] = [];
  // A reader hands its entries over in batches.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
    if (batch.length === 0) return files;
    for (const child of batch) files.push(...(await filesUnder(child)));
  }
}

/** The files of a drop, with those inside folders. Call it during the event, while the items are readable. */
export async function droppedFiles(transfer: DataTransfer): Promise<File[]> {
  const groups = [...transfer.items].map((item) => {
    const entry = item.webkitGetAsEntry();
    return entry?.isDirectory ? filesUnder(entry) : (item.getAsFile() ?? []);
  });
  return (await Promise.all(groups)).flat();
}
