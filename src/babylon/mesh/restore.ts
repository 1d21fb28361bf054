/** Reads the settings that saving.ts has written. */
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { DecodeBase64ToBinary } from '@babylonjs/core/Misc/stringTools.js';
import type { Node } from '@babylonjs/core/node.js';
import { refuse } from '../../core/checks.ts';
import { mapsIn, withMaps } from '../../core/settings/maps.ts';
import { HeightField } from '../../core/heightfield/height-field.ts';
import { unpackFloats } from '../../core/heightfield/packed.ts';
import type { HeightMap, HookProgram, Settings } from '../../core/types.ts';
import { compileHooks } from '../hooks.ts';
import { joinPrimitives, movedWith, PRIMITIVE } from './restore-glb.ts';
import { SAVED_KEY, type Saved, type SavedMap } from './saving.ts';
import { tessellatableUnder, type SourceOptions } from './source-data.ts';

export interface Restored {
  mesh: Mesh;
  settings: Settings;
  options: SourceOptions;
}

const ownSettings = (node: Node | null): Saved | undefined =>
  node?.metadata?.[SAVED_KEY] ?? node?.metadata?.gltf?.extras?.[SAVED_KEY];

/** The glTF loader makes a mesh of several materials a node with a child for each, which then has just its own group. */
function savedOn(mesh: Mesh): Saved | undefined {
  const [own, primitive] = [ownSettings(mesh), PRIMITIVE.exec(mesh.name)];
  if (own || !primitive) return own;
  const saved = ownSettings(mesh.parent);
  const groups = saved?.settings?.groups;
  if (!Array.isArray(groups) || saved!.sharesVertices) return saved;
  const settings = { ...saved!.settings, groups: [groups[Number(primitive[1])]] };
  return { ...saved!, settings: settings as unknown as Saved['settings'] };
}

const decode = (text: unknown): Float32Array => new Float32Array(DecodeBase64ToBinary(text as string));

function restoreUvs(mesh: Mesh, saved: Saved): void {
  if (!saved.uvs || mesh.isVerticesDataPresent('uv')) return;
  const uvs = decode(saved.uvs);
  if (uvs.length !== 2 * mesh.getTotalVertices())
    refuse(`Mesh "${mesh.name}"`, 'was exported without its UVs', 'Export it with exportUnusedUVs: true');
  mesh.setVerticesData('uv', uvs);
}

const unpack = (text: string, id: string): Promise<Float32Array> =>
  unpackFloats(text).catch(() => refuse(`The saved map ${id}`, 'is damaged', 'Export the file again'));

/** Meshes that were saved with one map or program share it again, and so can share a batch. */
export async function readSaved(roots: Node[]): Promise<Restored[]> {
  for (const node of roots.flatMap((root) => [root, ...root.getDescendants()]))
    if (ownSettings(node)?.version === 1 && ownSettings(node)!.sharesVertices) joinPrimitives(node);
  const found = [...new Set(roots.flatMap(tessellatableUnder))].flatMap((mesh) => {
    const saved = savedOn(mesh);
    if (saved && saved.version !== 1) {
      if (saved.version === undefined) return [];
      refuse(
        `Mesh "${mesh.name}"`,
        `has settings of version ${saved.version}`,
        'Use a later babylon-tessellation',
      );
    }
    return saved ? { mesh, saved } : [];
  });
  const maps = new Map<string, HeightMap>();
  for (const [, { id, width, height, data, packed }] of found.flatMap(({ saved }) =>
    mapsIn<SavedMap>(saved.settings),
  ))
    if ((data ?? packed) && !maps.has(id)) {
      const values = data ? decode(data) : await unpack(packed!, id);
      maps.set(id, new HeightField({ width, height, data: values }));
    }
  const programs = new Map<string, HookProgram>();

  const restored: Restored[] = [];
  for (const { mesh, saved } of found) {
    restoreUvs(mesh, saved);
    const { density, hooks } = saved.settings;
    const { quads, faceSizes, creases } = saved;
    const mapOf = ({ id }: SavedMap): HeightMap =>
      maps.get(id) ??
      refuse(
        `Mesh "${mesh.name}"`,
        'was saved with a map that another mesh holds',
        'Restore all meshes of the file in one call',
      );
    const source = hooks?.program as string;
    if (hooks && !programs.has(source)) programs.set(source, await compileHooks(mesh.getScene(), source));
    const plain = withMaps(saved.settings, mapOf);
    const settings = {
      ...plain,
      density: density?.mode === 'perPatch' ? { ...density, factors: decode(density.factors) } : density,
      ...(hooks && { hooks: { ...plain.hooks, program: programs.get(source) } }),
    };
    const given = settings as unknown as Settings;
    restored.push({
      mesh,
      settings: saved.world ? movedWith(mesh, saved.world, given) : given,
      options: {
        quads,
        faceSizes,
        creases: creases && {
          edges: Uint32Array.from(creases.edges),
          sharpness: Float32Array.from(creases.sharpness),
        },
      },
    });
  }
  return restored;
}

/** Once a mesh is tessellated again, it saves its present settings and not these. */
export function forgetSaved(mesh: Mesh): void {
  for (const { metadata } of [mesh, ...(ownSettings(mesh) ? [] : [mesh.parent!])]) {
    delete metadata?.[SAVED_KEY];
    delete metadata?.gltf?.extras?.[SAVED_KEY];
  }
}
