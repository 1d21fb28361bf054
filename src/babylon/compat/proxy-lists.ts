/** Lights, layers and picking choose meshes by identity. Where they name a proxy, they mean its source. */
import type { HighlightLayer } from '@babylonjs/core/Layers/highlightLayer.js';
import type { Color3 } from '@babylonjs/core/Maths/math.color.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { ProxyMesh, sourceBehind } from './proxy-mesh.ts';

interface LayerMembers {
  _includedOnlyMeshes?: number[];
  _excludedMeshes?: unknown;
  _meshesUsingTheirOwnMaterials?: number[];
  _meshes?: Record<number, { mesh: Mesh; color: Color3; glowEmissiveOnly: boolean } | null>;
}

const idListsOf = (thin: LayerMembers): number[][] =>
  [thin._includedOnlyMeshes, thin._excludedMeshes, thin._meshesUsingTheirOwnMaterials].filter(Array.isArray);

/** For each list, the sources that are in it only for the sake of their proxies. */
const added = new WeakMap<object, Set<unknown>>();

function mirror<Item>(
  key: object,
  items: Item[],
  sourceOf: (item: Item) => Item,
  set: (source: Item, proxy?: Item, isListed?: boolean) => void,
): void {
  if (items.length === 0) return;
  const ours = (added.get(key) ?? added.set(key, new Set()).get(key)!) as Set<Item>;
  const listed = new Set(items);
  const wanted = new Map(
    items.filter((item) => sourceOf(item) !== item).map((item) => [sourceOf(item), item]),
  );
  for (const [source, proxy] of wanted) {
    if (!listed.has(source)) ours.add(source);
    if (ours.has(source)) set(source, proxy, listed.has(source));
  }
  for (const source of ours)
    if (!wanted.has(source) && ours.delete(source) && listed.has(source)) set(source);
}

function mirrorList<Item>(list: Item[], sourceOf: (item: Item) => Item): void {
  mirror(list, list, sourceOf, (source, proxy, isListed) =>
    proxy ? isListed || list.push(source) : list.splice(list.indexOf(source), 1),
  );
}

/** `proxies` holds the scene's, by their unique ids. */
export function mirrorProxyLists({ lights, effectLayers = [] }: Scene, proxies: Map<number, Mesh>): void {
  for (const light of lights)
    for (const list of [light.includedOnlyMeshes, light.excludedMeshes])
      mirrorList<AbstractMesh>(list, sourceBehind);
  for (const layer of effectLayers as HighlightLayer[]) {
    const thin = Reflect.get(layer, '_thinEffectLayer') as LayerMembers;
    for (const ids of idListsOf(thin))
      mirrorList<number>(ids, (id) => (proxies.has(id) ? sourceBehind(proxies.get(id)!).uniqueId : id));
    const highlights = thin._meshes;
    if (!highlights) continue;
    const meshes = Object.values(highlights).flatMap((entry) => entry?.mesh ?? []);
    mirror<Mesh>(layer, meshes, sourceBehind, (source, proxy) => {
      const entry = proxy && highlights[proxy.uniqueId];
      if (entry) layer.addMesh(source, entry.color, entry.glowEmissiveOnly);
      else layer.removeMesh(source);
    });
  }
}

/** Makes a mesh that stands in for another glow and be highlighted as that one is now. */
export function joinLayersOf(original: Mesh, mesh: Mesh): void {
  for (const layer of (original.getScene().effectLayers ?? []) as HighlightLayer[]) {
    const thin = Reflect.get(layer, '_thinEffectLayer') as LayerMembers;
    for (const ids of idListsOf(thin)) {
      const [isWanted, at] = [ids.includes(original.uniqueId), ids.indexOf(mesh.uniqueId)];
      if (isWanted && at < 0) ids.push(mesh.uniqueId);
      else if (!isWanted && at >= 0) ids.splice(at, 1);
    }
    const entry = thin._meshes?.[original.uniqueId];
    if (entry) layer.addMesh(mesh, entry.color, entry.glowEmissiveOnly);
    else if (thin._meshes?.[mesh.uniqueId]) layer.removeMesh(mesh);
  }
}

type Predicate = (mesh: AbstractMesh, thinInstance: number) => boolean;

const isPickable: Predicate = (mesh) => mesh.isEnabled() && mesh.isVisible && mesh.isPickable;

/** All by which a predicate can tell a proxy from other meshes. */
const anonymous = { name: '', id: '', uniqueId: -1, metadata: null, sourceMesh: undefined, _tags: undefined };
const asStranger: ProxyHandler<AbstractMesh> = {
  get: (mesh, key) => Reflect.get(key in anonymous ? anonymous : mesh, key),
  getPrototypeOf: () => Mesh.prototype,
};

/** A proxy is hit only if the predicate asks for it in particular, and not merely for anything but its source. */
const withoutProxies =
  (predicate: Predicate): Predicate =>
  (mesh, thinInstance) => {
    if (!(mesh instanceof ProxyMesh) || mesh.isApart) return predicate(mesh, thinInstance);
    return (
      predicate !== isPickable &&
      predicate(mesh, thinInstance) &&
      !predicate(sourceBehind(mesh), thinInstance) &&
      !predicate(new Proxy(mesh, asStranger), thinInstance)
    );
  };

/** The scene's picking methods, and the position of each one's predicate. */
const pickers = { pick: 2, pickWithBoundingInfo: 2, pickWithRay: 1, multiPick: 2, multiPickWithRay: 1 };

let isOnScreen = false;

/** Whether the ray that is being cast is that of a point on the screen. */
export const isPickingOnScreen = (): boolean => isOnScreen;

/** Keeps a scene's picks from hitting a surface twice, or hitting one that the predicate leaves out. Returns the undo. */
export function keepProxiesFromPicks(scene: Scene): () => void {
  for (const [name, position] of Object.entries(pickers)) {
    Reflect.set(scene, name, (...input: unknown[]) => {
      input[position] = withoutProxies((input[position] as Predicate | undefined) ?? isPickable);
      const before = isOnScreen;
      isOnScreen = !name.endsWith('WithRay');
      try {
        return Reflect.get(Object.getPrototypeOf(scene), name).apply(scene, input);
      } finally {
        isOnScreen = before;
      }
    });
  }
  return () => Object.keys(pickers).forEach((name) => Reflect.deleteProperty(scene, name));
}
