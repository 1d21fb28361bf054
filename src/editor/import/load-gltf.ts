/** Babylon's own loader opens a glTF in the editor, since skins, morph targets and animations play there. */
import type { AssetContainer } from '@babylonjs/core/assetContainer.js';
import { LoadAssetContainerAsync } from '@babylonjs/core/Loading/sceneLoader.js';
import type { Scene } from '@babylonjs/core/scene.js';
import '@babylonjs/loaders/glTF/2.0/index.js';
import { registeredGLTFExtensions } from '@babylonjs/loaders/glTF/2.0/glTFLoaderExtensionRegistry.js';
import { GLTFLoaderAnimationStartMode } from '@babylonjs/loaders/glTF/glTFFileLoader.js';
import { SAVED_KEY } from '../../babylon/mesh/saving.ts';
import { remarksOnTurning } from '../../io/read/files.ts';
import { asGlb, IGNORED_EXTENSIONS, inspectGltf, sourcesOf } from '../../io/read/gltf-contents.ts';
import type { GltfContents } from '../../io/read/gltf-contents.ts';
import { spaces } from '../../io/spaces.ts';
import { reportDracoFailures } from './draco.ts';
import { checkTexture, type LoadedModel } from './loaded-model.ts';
import { mergePrimitives } from './primitives.ts';
import type { Tasks } from './tasks.ts';

/** Babylon's messages begin with the JSON pointer of what failed. */
function explain(message: string, { json, images }: GltfContents): string {
  const texture = Number(/\/textures\/(\d+): /.exec(message)?.[1]);
  const image = images[sourcesOf(json, texture).at(-1)!]?.name;
  if (image) return `its texture ${image} is cut short or damaged. Copy it again.`;
  const reason = message.replace(/^Unable to load from .*?: /, '').replace('Uncaught Error: ', '');
  return `it is not valid glTF (${reason.slice(0, 200)}).`;
}

async function loadContainer(scene: Scene, contents: GltfContents): Promise<AssetContainer> {
  reportDracoFailures();
  const bytes = new Uint8Array(await asGlb(contents).arrayBuffer());
  const urls = new Map([...contents.sideFiles].map(([uri, file]) => [uri, URL.createObjectURL(file)]));
  try {
    return await LoadAssetContainerAsync(bytes, scene, {
      rootUrl: '',
      pluginExtension: '.glb',
      pluginOptions: {
        gltf: {
          animationStartMode: GLTFLoaderAnimationStartMode.NONE,
          createInstances: false,
          extensionOptions: Object.fromEntries(
            [...IGNORED_EXTENSIONS.keys()].map((name) => [name, { enabled: false }]),
          ),
          preprocessUrlAsync: async (uri) => {
            const url = urls.get(uri);
            if (!url) throw new Error(`it needs ${uri}`);
            return url;
          },
        },
      },
    });
  } catch (cause) {
    throw new Error(explain((cause as Error).message, contents), { cause });
  } finally {
    urls.forEach((url) => URL.revokeObjectURL(url));
  }
}

/** Loads a .glb or .gltf. Side files are found among `others` by name, and never fetched. */
export async function loadGltf(
  scene: Scene,
  model: File,
  others: File[],
  tasks: Tasks,
): Promise<LoadedModel> {
  const gltf = await inspectGltf(model, others, (name) => registeredGLTFExtensions.has(name));
  const { used, missing, omitted, images } = gltf;
  for (const { name, contents } of images) await checkTexture(scene, name, contents);
  const container = await loadContainer(scene, gltf);
  try {
    if (container.getNodes().some(({ metadata }) => metadata?.gltf?.extras?.[SAVED_KEY]))
      omitted.push('its saved tessellation');
    const { hasOthers, turned } = await mergePrimitives(container, tasks);
    if (hasOthers) omitted.push('its points and lines');
    return { container, space: spaces.glb, used, missing, omitted, remarks: remarksOnTurning(turned) };
  } catch (error) {
    container.dispose();
    throw error;
  }
}
