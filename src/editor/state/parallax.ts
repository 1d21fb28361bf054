import type { ParallaxSettings } from '../../babylon/index.ts';
import { beyondParallax } from '../../babylon/parallax/settings.ts';
import type { EditorDocument } from '../../io/project/document.ts';
import { displacementFor, scriptedIn, type MeshInputs } from '../../io/project/mesh-settings.ts';
import { modes, type ModeName } from '../../io/project/modes.ts';

/** The setting that keeps parallax off a mesh, which is then drawn with its normal map only. */
export function parallaxObstacle(document: EditorDocument, part: MeshInputs): string | undefined {
  const displacement = displacementFor(document.relief, part);
  if (displacement && part.maskGroups) return 'mask';
  return part.groups ? 'groups' : displacement && beyondParallax(displacement);
}

export function parallaxFor(
  document: EditorDocument,
  name: ModeName,
  part: MeshInputs,
): ParallaxSettings | undefined {
  const method = modes[name].parallax;
  const displacement = displacementFor(document.relief, scriptedIn(document, name, part));
  if (!method || !displacement || part.scripted?.isolines || parallaxObstacle(document, part))
    return undefined;
  return { method, layers: document.parallaxLayers, displacement };
}
