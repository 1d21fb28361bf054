import type { Material } from '@babylonjs/core/Materials/material.js';
import type { Scene } from '@babylonjs/core/scene.js';
import { checkChoice } from '../../core/checks.ts';
import { debugViews, type DebugView } from '../../core/settings/debug-views.ts';

export { debugViews, type DebugView };

/** The heat map's colours at factors 1, 2, 4, 8, 16, 32 and 64. */
export const factorColors = ['#4a3fb5', '#2f7fe0', '#1fc0c8', '#55d657', '#e6e03a', '#f7931e', '#e5322d'];

/** Holds the material of a debug view. Those are loaded on first use, since few applications need them. */
export class DebugViewer {
  view: DebugView = 'shaded';
  /** What the camera draws with in place of the mesh's own material, or over it. */
  material?: Material;
  overlay?: Material;

  constructor(
    private readonly scene: Scene,
    private readonly onChange: () => void,
  ) {}

  get isLoading(): boolean {
    return this.view !== 'shaded' && !this.material && !this.overlay;
  }

  show(view: DebugView): void {
    if (checkChoice('debugView', view, [...debugViews]) === this.view) return;
    this.view = view;
    (this.material ?? this.overlay)?.dispose();
    this.material = this.overlay = undefined;
    this.onChange();
    if (view === 'shaded') return;
    void import('./material.ts').then(({ createDebugMaterial }) => {
      if (this.view !== view || !this.isLoading) return;
      this[view === 'wireframe' ? 'overlay' : 'material'] = createDebugMaterial(
        view,
        factorColors,
        this.scene,
      );
      this.onChange();
    });
  }
}
