/** Makes a document show what a script has set. */
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { sameSettings } from '../../core/settings/same-settings.ts';
import type { EditorDocument } from '../../io/project/document.ts';
import { mainCameraOf } from '../scene/camera-pose.ts';
import type { SceneContent } from '../scene/content.ts';
import { untessellatedBounds } from '../scene/maps/measures.ts';
import { fitTo } from '../scene/model.ts';
import { isStandIn } from '../state/code.ts';
import { startingSettings, type Quality } from '../state/example.ts';
import { exampleNamed } from '../state/examples.ts';
import { valuesOf, withValues } from '../state/script-values.ts';
import { withScripted } from '../state/scripted-settings.ts';

/** A scene whose size has changed by more than this is another scene, which the old settings would not suit. */
const SAME_SIZE = 2;

/** Fits the sliders' ranges, and the modes that the script does not use, to the size of what it tessellates. */
export function fitContent(content: SceneContent, { code }: EditorDocument, quality: Quality): void {
  const meshes = content.parts.map(({ mesh }) => mesh);
  if (content.stage || meshes.length === 0) return;
  const { min, max } = untessellatedBounds(meshes);
  const [low, high] = [Vector3.FromArray(min), Vector3.FromArray(max)];
  const size = (content.size = Number(Vector3.Distance(low, high).toPrecision(3)) || 1);
  const { relief, mode } = valuesOf(content.parts);
  if (code.script !== undefined) {
    const camera = mainCameraOf(content.scene);
    camera?.getViewMatrix();
    const middle = Vector3.Center(low, high);
    const toCamera = camera?.globalPosition.subtract(middle) ?? new Vector3(0, size, 0);
    // Local density would not reach a ball's surface from its middle, so it starts on the side that faces the camera.
    const radii = high.subtract(middle).maximizeInPlace(new Vector3().setAll(1e-6 * size));
    const center = middle.add(toCamera.scale(1 / Math.max(toCamera.divide(radii).length(), 1)));
    Object.assign(
      content,
      fitTo(meshes, { size, center: center.asArray(), distance: toCamera.length() }, quality),
    );
    content.mode = mode ?? 'phong';
  }
  content.displacement = relief ?? content.displacement;
}

/** It is the same object if it shows them already. A stored example keeps its values, whatever its script says today. */
export function followScript(
  document: EditorDocument,
  content: SceneContent,
  isOpening = false,
): EditorDocument {
  if (content.stage) return withScripted(document, content.parts);
  const { size } = content;
  if (isStandIn(document) || size === undefined) return document;

  const [before, values] = [document.fromScript, valuesOf(content.parts)];
  const hooks = content.parts.find(({ scripted }) => scripted?.hooks)?.scripted!.hooks!.program.source ?? '';
  const isUsual = hooks === (exampleNamed(document.example)?.hooks ?? '');
  const fromScript = { values, size, ...(!isUsual && { hooks }) };
  if (sameSettings(before, fromScript)) return document;
  if (document.code.script === undefined && (isOpening || !before)) return { ...document, fromScript };

  // A script without a mode has left the tessellating to the panel.
  const isSameScene =
    before &&
    !before.values.mode === !values.mode &&
    Math.max(size / before.size, before.size / size) < SAME_SIZE;
  const { playing, freezeCamera } = document;
  const start = isSameScene
    ? document
    : {
        ...document,
        ...startingSettings(content.defaults),
        playing,
        freezeCamera,
        relief: content.displacement,
        mode: content.mode,
      };
  const next = withValues(start, isSameScene ? before.values : {}, values);
  const least = values.maxTriangles ? 0 : (content.leastBudget ?? 0);
  return { ...next, maxTriangles: Math.max(next.maxTriangles, least), fromScript };
}
