import { randomUUID } from 'node:crypto';
import { closeSync, mkdirSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { explain } from './system-errors.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

async function writeThenRename(path: string, pieces: Iterable<Uint8Array>): Promise<void> {
  const partial = join(dirname(path), `.${randomUUID()}.partial`);
  // Signals are caught only here. At other times there is nothing to remove, and they end a busy process at once.
  const interrupt = (signal: NodeJS.Signals): void => {
    rmSync(partial, { force: true });
    process.kill(process.pid, signal);
  };
  mkdirSync(dirname(path), { recursive: true });
  for (const signal of SIGNALS) process.once(signal, interrupt);
  try {
    const descriptor = openSync(partial, 'wx');
    try {
      for (const piece of pieces) {
        writeFileSync(descriptor, piece);
        await setImmediate();
      }
    } finally {
      closeSync(descriptor);
    }
    renameSync(partial, path);
  } finally {
    rmSync(partial, { force: true });
    for (const signal of SIGNALS) process.off(signal, interrupt);
  }
}

/** The path gets the whole file, or stays as it was. */
export function writeWhole(path: string, pieces: Iterable<Uint8Array>): Promise<void> {
  return writeThenRename(path, pieces)
    .catch(explain)
    .catch((cause: Error) => {
      throw new Error(`Cannot write ${path}: ${cause.message}`, { cause });
    });
}
