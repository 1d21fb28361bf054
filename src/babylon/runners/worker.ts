/** One worker serves every mesh, and ends with the last of them. */
import type { CpuRun } from '../../core/cpu/report.ts';
import type { PreparedMesh } from '../../core/mesh/prepare.ts';
import type { ResolvedSettings } from '../../core/settings/resolve.ts';
import type { View } from '../../core/types.ts';
import { withMaps, type Reply, type Request, type Shared } from './messages.ts';
import source from './tessellate.inline.ts';

const kept = new Map<Shared, { id: number; users: Set<object> }>();
const waiting = new Map<number, (reply: Reply) => void>();
let worker: Worker | undefined;
let nextId = 1;

function failAll(error: string): void {
  for (const [run, settle] of waiting) settle({ run, error });
}

function post(request: Request): void {
  if (!worker) {
    const url = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
    worker = new Worker(url);
    URL.revokeObjectURL(url);
    worker.onmessage = ({ data }: MessageEvent<Reply>) => waiting.get(data.run)?.(data);
    worker.onerror = () =>
      failAll("The tessellation worker did not start. Allow blob: in the page's worker-src.");
  }
  worker.postMessage(request);
}

/** Lets the worker forget what only this user needed, apart from `still`. */
export function release(user: object, still: Shared[] = []): void {
  for (const [value, { id, users }] of kept) {
    if (!still.includes(value)) users.delete(user);
    if (users.size > 0) continue;
    kept.delete(value);
    post({ forget: id });
  }
  if (kept.size > 0) return;
  failAll('The mesh was disposed.');
  worker?.terminate();
  worker = undefined;
}

export function runInWorker(
  user: object,
  mesh: PreparedMesh,
  resolved: ResolvedSettings,
  view: View,
): Promise<CpuRun> {
  const used: Shared[] = [];
  const idOf = (value: Shared): number => {
    if (!kept.has(value)) {
      kept.set(value, { id: nextId, users: new Set() });
      post({ keep: nextId++, value });
    }
    used.push(value);
    kept.get(value)!.users.add(user);
    return kept.get(value)!.id;
  };
  const run = nextId++;
  post({ run, mesh: idOf(mesh), settings: withMaps(resolved, idOf), view });
  release(user, used);
  return new Promise((resolve, reject) =>
    waiting.set(run, (reply) => {
      waiting.delete(run);
      if ('error' in reply) reject(new Error(reply.error));
      else resolve(reply.output);
    }),
  );
}
