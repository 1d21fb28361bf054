import type { Material } from '@babylonjs/core/Materials/material.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { checkChoice } from '../core/checks.ts';
import { recordSnapshotAgain } from './snapshot.ts';
import type { TessellatedMesh } from './tessellated-mesh.ts';

export const debugViews = ['shaded', 'wireframe', 'factors', 'normals', 'gradient'] as const;
export type DebugView = (typeof debugViews)[number];

/** The heat map's colours at factors 1, 2, 4, 8, 16, 32 and 64. */
export const factorColors = ['#4a3fb5', '#2f7fe0', '#1fc0c8', '#55d657', '#e6e03a', '#f7931e', '#e5322d'];

/** Shows a mesh in a debug view. The materials are loaded on first use, since few applications need them. */
export class DebugViewer {
  view: DebugView = 'shaded';
  private shown?: { view: DebugView; material: Material; overlay?: Mesh };

  constructor(private readonly mesh: TessellatedMesh) {}

  get isLoading(): boolean {
    return this.view !== (this.shown?.view ?? 'shaded');
  }

  /** What the camera draws with, in place of the mesh's own material. */
  get material(): Material | undefined {
    return this.shown?.overlay ? undefined : this.shown?.material;
  }

  show(view: DebugView): void {
    if (checkChoice('debugView', view, [...debugViews]) === this.view) return;
    const { mesh } = this;
    this.view = view;
    this.shown?.overlay?.dispose();
    this.shown?.material.dispose();
    this.shown = undefined;
    this.redraw();
    if (view === 'shaded') return;
    void import('./debug-materials.ts').then(({ createDebugMaterial, WireframeOverlay }) => {
      if (this.view !== view || this.shown) return;
      const material = createDebugMaterial(view, mesh.getScene());
      this.shown = {
        view,
        material,
        overlay: view === 'wireframe' ? new WireframeOverlay(mesh, material) : undefined,
      };
      this.redraw();
    });
  }

  private redraw(): void {
    this.mesh.resetDrawCache();
    recordSnapshotAgain(this.mesh.getScene());
  }
}
