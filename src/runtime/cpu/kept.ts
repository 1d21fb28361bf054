import type { PreparedMesh } from '../../core/mesh/prepare.ts';
import type { HeightMap } from '../../core/types.ts';

/** What the worker keeps between runs. */
export type Kept = PreparedMesh | HeightMap;
