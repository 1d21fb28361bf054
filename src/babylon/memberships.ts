import type { HighlightLayer } from '@babylonjs/core/Layers/highlightLayer.js';
import type { RenderTargetTexture } from '@babylonjs/core/Materials/Textures/renderTargetTexture.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { membersOf } from './internals.ts';

/** A light, shadow map, mirror or layer, as far as it chooses its meshes. */
export interface Membership {
  /** Lasts from frame to frame. */
  key: object;
  /** Undefined for a mesh that is not a member. */
  entryOf(mesh: AbstractMesh): unknown;
  /** Makes `mesh` a member as `like` is, or without `like`, none. */
  set(mesh: Mesh, like?: AbstractMesh): void;
}

function ofList<Item>(list: Item[], itemOf: (mesh: AbstractMesh) => Item): Membership {
  return {
    key: list,
    entryOf: (mesh) => list.includes(itemOf(mesh)) || undefined,
    set(mesh, like) {
      const at = list.indexOf(itemOf(mesh));
      if (like && at < 0) list.push(itemOf(mesh));
      if (!like && at >= 0) list.splice(at, 1);
    },
  };
}

function ofLayer(layer: HighlightLayer): Membership[] {
  const { idLists, highlights } = membersOf(layer);
  if (!highlights) return idLists.map((list) => ofList(list, (mesh) => mesh.uniqueId));
  return [
    {
      key: layer,
      entryOf: (mesh) => highlights[mesh.uniqueId]?.color,
      set(mesh, like) {
        const entry = like && highlights[like.uniqueId];
        if (entry) layer.addMesh(mesh, entry.color, entry.glowEmissiveOnly);
        else layer.removeMesh(mesh);
      },
    },
  ];
}

export function membershipsIn({ lights, textures, effectLayers = [] }: Scene): Membership[] {
  const lists = [
    ...lights.flatMap((light) => [light.includedOnlyMeshes, light.excludedMeshes]),
    ...textures.map((texture) => (texture as RenderTargetTexture).renderList),
  ];
  return [
    ...lists.filter((list) => !!list).map((list) => ofList(list, (mesh) => mesh)),
    ...(effectLayers as HighlightLayer[]).flatMap(ofLayer),
  ];
}
