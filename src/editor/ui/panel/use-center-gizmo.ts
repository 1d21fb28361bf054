import { PositionGizmo } from '@babylonjs/core/Gizmos/positionGizmo.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { UtilityLayerRenderer } from '@babylonjs/core/Rendering/utilityLayerRenderer.js';
import { useEffect } from 'react';
import { edit } from '../../commands.ts';
import type { Editor } from '../../editor.ts';
import type { Vec3 } from '../../../io/project/document.ts';

function showGizmo(editor: Editor): () => void {
  const layer = new UtilityLayerRenderer(editor.viewport.scene);
  const handle = new TransformNode('Density centre', layer.utilityLayerScene);
  const gizmo = new PositionGizmo(layer, 2);
  gizmo.attachedNode = handle;
  // Local density is measured in XZ.
  gizmo.yGizmo.isEnabled = false;
  gizmo.yPlaneGizmo.isEnabled = true;

  const follow = (): void => {
    const { density } = editor.store.document!.densities.local;
    if (density.mode === 'local' && !gizmo.isDragging) handle.position.fromArray(density.center);
    // A task, such as the comparison, may measure the frames that it draws.
    layer.shouldRender = !editor.status.isWorking;
  };
  const observer = editor.viewport.scene.onBeforeRenderObservable.add(follow);
  gizmo.onDragObservable.add(() => {
    const { densities } = editor.store.document!;
    const center = handle.position.asArray().map((value) => Number(value.toFixed(3))) as Vec3;
    const density = { ...densities.local.density, center };
    edit(editor, { densities: { ...densities, local: { ...densities.local, density } } });
  });
  layer.utilityLayerScene.executeWhenReady(() => editor.frames.invalidate());

  return () => {
    observer.remove();
    gizmo.dispose();
    layer.dispose();
    editor.frames.invalidate();
  };
}

/** While `shown`, a gizmo in the scene moves the centre of local density. */
export function useCenterGizmo(editor: Editor, shown: boolean): void {
  useEffect(() => (shown ? showGizmo(editor) : undefined), [editor, shown]);
}
