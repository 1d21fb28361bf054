/** What the editor shows of each tessellated mesh, and the lines that set it where settings cannot. */
import type { Camera } from '@babylonjs/core/Cameras/camera.js';
import { ArcRotateCamera } from '@babylonjs/core/Cameras/arcRotateCamera.js';
import type { TargetCamera } from '@babylonjs/core/Cameras/targetCamera.js';
import type { ParallaxSettings, TessellatedMesh } from '../../babylon/index.ts';
import { heirOf, tessellationOf } from '../../babylon/mesh/lookup.ts';
import type { Settings } from '../../core/types.ts';
import type { EditorDocument } from '../../io/project/document.ts';
import { withTrueNormals } from '../../io/project/export-settings.ts';
import { withCreases } from '../cage/creases.ts';
import type { Part, SceneContent } from '../scene/content.ts';
import { parallaxFor } from '../state/parallax.ts';
import { assignment, constructed, Expression, literal } from './literal.ts';
import { needsOwnShader } from './materials.ts';
import { withoutDefaults } from './settings.ts';
import type { Values } from './values.ts';
import type { Writer } from './writer.ts';

export interface Project {
  document: EditorDocument;
  content: SceneContent;
  writer: Writer;
  values: Values;
}

export interface Shown {
  index: number;
  /** With the user's creases. */
  part: Part;
  surface: TessellatedMesh;
  settings: Settings;
  parallax?: ParallaxSettings;
  dropsNormalMap: boolean;
}

export function shownIn({ document, content, writer }: Project): Shown[] {
  return content.parts.flatMap(({ mesh }, index) => {
    const surface = tessellationOf(mesh) ?? heirOf(content.surfaces[index]);
    if (surface.isDisposed()) return [];
    const part = { ...withCreases(document, content.parts, index), mesh: surface.sourceMesh };
    const { displacement, groups } = surface.settings;
    const dropsNormalMap = needsOwnShader(part.mesh) && Boolean(displacement ?? groups);
    if (needsOwnShader(part.mesh))
      writer.notes.add(
        'Only the editor projects and fades textures with the heights. Here they lie by UVs' +
          (dropsNormalMap ? ', and the surface’s own normals replace the normal map.' : '.'),
      );
    const settings = { ...surface.settings, ...(dropsNormalMap && withTrueNormals(surface.settings)) };
    const parallax = parallaxFor(document, document.mode, content.parts[index]);
    return { index, part, surface, settings, parallax, dropsNormalMap };
  });
}

/** `names` are the variables for the mesh and its `TessellatedMesh`. */
export async function finishingLines(
  { document, content, writer, values }: Project,
  { parallax }: Shown,
  names: { mesh: string; surface: string },
  known?: Map<unknown, Expression>,
): Promise<string[]> {
  const lines: string[] = [];
  if (content.sharesBudget) {
    const budget = await writer.variable(content, 'budget', (name) => [
      `const ${name} = new BabylonTessellation.TriangleBudget(${literal(document.maxTriangles)});`,
    ]);
    lines.push(`${names.surface}.budget ??= ${budget.text};`);
  }
  if (parallax) {
    const given = {
      density: { mode: 'none' },
      displacement: { ...parallax.displacement, normals: undefined },
    };
    const { displacement } = withoutDefaults(given as Settings);
    const settings = await values.written({ ...parallax, displacement }, known);
    lines.push(`BabylonTessellation.setParallax(${names.mesh}, ${literal(settings)});`);
  }
  if (document.debugView !== 'shaded')
    lines.push(`${names.surface}.debugView = ${literal(document.debugView)};`);
  return lines;
}

/** Puts the camera that the code calls `name` where this one is. */
export function poseLines(name: string, camera: Camera): string[] {
  if (camera instanceof ArcRotateCamera) {
    const { target, alpha, beta, radius } = camera;
    // A target is often a mesh's own position.
    const isOwn = !camera.getScene().meshes.some(({ position }) => position === target);
    return [
      ...(isOwn ? [`${name}.target.set(${target.asArray().join(', ')});`] : []),
      assignment(name, { alpha, beta, radius }),
    ];
  }
  const { position, rotation, rotationQuaternion } = camera as TargetCamera;
  const turn = rotationQuaternion
    ? { rotationQuaternion: constructed('Quaternion', rotationQuaternion.asArray()) }
    : { rotation: constructed('Vector3', rotation.asArray()) };
  return [assignment(name, { position: constructed('Vector3', position.asArray()), ...turn })];
}
