/** The worker that prepares one large mesh. */
import { keptRoots, rootsOf, type KeptRoots } from '../../core/bisection/roots.ts';
import { prepareMesh, type PreparedMesh } from '../../core/mesh/prepare.ts';
import type { ResolvedSettings } from '../../core/settings/resolve.ts';
import { prepareCage } from '../../core/subdivision/prepare-cage.ts';
import type { CageRules } from '../../core/subdivision/scheme.ts';
import type { MeshData } from '../../core/types.ts';
import { buffersIn } from './parcel.ts';

export interface Order {
  data: MeshData;
  rules?: CageRules;
  /** Present where the roots of bisection are wanted too. */
  forRoots?: ResolvedSettings;
}

export interface Delivery {
  /** Absent where it is refused. */
  mesh?: PreparedMesh;
  roots?: KeptRoots;
  warnings: string[];
}

onmessage = ({ data: { data, rules, forRoots } }: MessageEvent<Order>) => {
  const delivery: Delivery = { warnings: [] };
  console.warn = (message: string) => delivery.warnings.push(message);
  try {
    delivery.mesh = rules ? prepareCage(data, rules) : prepareMesh(data);
    if (forRoots) rootsOf(delivery.mesh, forRoots);
    delivery.roots = keptRoots.get(delivery.mesh);
  } catch {
    // The page comes to the same error.
  }
  postMessage(delivery, { transfer: buffersIn(delivery) });
};

/** To an importer, this module is the text of its own bundle: see scripts/inline-script.cjs. */
export default '' as string;
