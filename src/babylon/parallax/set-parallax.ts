import { VertexBuffer } from '@babylonjs/core/Buffers/buffer.js';
import type { Material } from '@babylonjs/core/Materials/material.js';
import { MultiMaterial } from '@babylonjs/core/Materials/multiMaterial.js';
import { ShaderLanguage } from '@babylonjs/core/Materials/shaderLanguage.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { refuse } from '../../core/checks.ts';
import { deviceOf } from '../compat/engine.ts';
import { sourceBehind } from '../compat/proxy-mesh.ts';
import { recordSnapshotAgain } from '../compat/snapshot.ts';
import { leaseHeights } from './height-texture.ts';
import { parallaxOf, ParallaxPlugin, PLUGIN_NAME } from './plugin.ts';
import { resolveParallax, type ParallaxSettings } from './settings.ts';

export type { ParallaxSettings };

// By name, so that an application bundles only the materials it uses.
const STOCK_MATERIALS = ['PBRMaterial', 'StandardMaterial'];

const watched = new WeakSet<Mesh>();

function checkedMaterials(mesh: Mesh): Material[] {
  const field = `Mesh "${mesh.name}"`;
  if (mesh.isDisposed()) refuse(field, 'is disposed', 'Pass a mesh that is in a scene');
  if (!mesh.isVerticesDataPresent(VertexBuffer.UVKind)) refuse(field, 'has no UVs', 'Unwrap it first');
  if (!mesh.isVerticesDataPresent(VertexBuffer.NormalKind))
    refuse(field, 'has no normals', 'Call its createNormals() first');
  const materials = mesh.material instanceof MultiMaterial ? mesh.material.subMaterials : [mesh.material];
  return materials.map((material) =>
    material?.shaderLanguage === ShaderLanguage.WGSL && STOCK_MATERIALS.includes(material.getClassName())
      ? material
      : refuse(
          field,
          'has no material that parallax can extend',
          'Give it a PBRMaterial or StandardMaterial, in WGSL',
        ),
  );
}

function forget(mesh: Mesh): void {
  parallaxOf.get(mesh)?.heights.release();
  parallaxOf.delete(mesh);
}

/**
 * Makes a mesh's textures look displaced, with no new triangles. `undefined` turns it off. Other meshes with
 * the same material are not affected; call it again if the mesh gets another. If it throws, nothing changes.
 */
export function setParallax(mesh: Mesh, settings: ParallaxSettings | undefined): void {
  const source = sourceBehind(mesh);
  if (source !== mesh) {
    // A tessellated mesh's source draws for it, and gives the parallax up with it.
    setParallax(source, settings);
    if (!watched.has(mesh)) mesh.onDisposeObservable.addOnce(() => setParallax(source, undefined));
    watched.add(mesh);
    return mesh.resetDrawCache();
  }
  const wasOn = parallaxOf.has(mesh);
  if (settings === undefined) {
    forget(mesh);
  } else {
    const resolved = resolveParallax(settings);
    // On WebGL, the cause is the engine and not the material.
    deviceOf(mesh.getEngine());
    const materials = checkedMaterials(mesh);
    const heights = leaseHeights(mesh.getEngine(), resolved.map);
    for (const material of materials) {
      if (!material.pluginManager?.getPlugin(PLUGIN_NAME)) new ParallaxPlugin(material);
    }
    forget(mesh);
    parallaxOf.set(mesh, { ...resolved, heights });
    if (!watched.has(mesh)) mesh.onDisposeObservable.addOnce(() => forget(mesh));
    watched.add(mesh);
  }
  if (wasOn !== parallaxOf.has(mesh)) mesh.resetDrawCache();
  if (wasOn || settings) recordSnapshotAgain(mesh.getScene());
}
