import type { AnimationGroup } from '@babylonjs/core/Animations/animationGroup.js';
import { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { MeshRelief, Relief } from '../document.ts';
import type {
  Activity,
  Example,
  ExampleName,
  Framing,
  Look,
  ModeDefaults,
  Quality,
} from '../examples/example.ts';
import type { ModeName } from '../modes.ts';

export interface Part extends MeshRelief {
  mesh: Mesh;
}

/** What is being tessellated: an example or an opened model, with the settings it starts from. */
export interface Subject {
  example?: ExampleName;
  title: string;
  caption: string;
  parts: Part[];
  mode: ModeName;
  defaults: ModeDefaults;
  /** The normal maps of displaced parts hold this relief. */
  relief: Relief;
  framing: Framing;
  look: Look;
  activity?: Activity;
  /** A dense model needs a larger budget than the usual one. */
  leastBudget?: number;
  /** An opened model's, at rest. */
  animations?: AnimationGroup[];
  /** From the editor's left-handed world to the opened file's own units and axes, right-handed. It mirrors. */
  fileFromWorld: Matrix;
  /** The same, but with Y up whatever the file had, as glTF requires. */
  gltfFromWorld: Matrix;
  /** What an opened model was read from, unzipped, the model itself first. */
  files?: File[];
  dispose(): void;
}

export async function buildExample(example: Example, scene: Scene, quality: Quality): Promise<Subject> {
  const { meshes, activity, displacement, defaults, framing, look } = await example.build(scene, { quality });
  const { map, ...relief } = displacement;
  return {
    example: example.name,
    title: example.title,
    caption: example.description,
    parts: meshes.map((mesh) => ({ mesh, map, unit: 1 })),
    mode: example.mode,
    defaults,
    relief,
    framing,
    look,
    activity,
    // As STL has it: Z is up, and the front faces -Y.
    fileFromWorld: Matrix.FromValues(1, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1),
    gltfFromWorld: Matrix.Scaling(1, 1, -1),
    dispose: () => {
      activity?.dispose();
      for (const mesh of [...meshes, ...(activity?.props ?? [])]) mesh.dispose(false, true);
    },
  };
}
