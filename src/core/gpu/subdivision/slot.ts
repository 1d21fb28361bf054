import type { PreparedMesh } from '../../mesh/prepare.ts';

/** What a mesh with a `subdivision` needs on the GPU. It is empty until core/catmull-clark.ts fills it. */
export const cageSupport = {} as { modules: Record<string, string> };

/** The WGSL that takes the place of shared modules for this mesh. */
export const modulesFor = ({ subdivision }: PreparedMesh): Record<string, string> | undefined =>
  subdivision && cageSupport.modules;
