import type { AssetContainer } from '@babylonjs/core/assetContainer.js';
import { LoadAssetContainerAsync, SceneLoader } from '@babylonjs/core/Loading/sceneLoader.js';
import type { Scene } from '@babylonjs/core/scene.js';
import '@babylonjs/loaders/glTF/2.0/index.js';
import { GLTFLoaderAnimationStartMode } from '@babylonjs/loaders/glTF/glTFFileLoader.js';
import { inspectGltf, type SideFiles } from './gltf-contents.ts';

export interface LoadedGltf {
  /** Not yet in the scene. */
  container: AssetContainer;
  /** The side files that the model refers to. */
  used: File[];
  /** The names of textures that it was loaded without. */
  missing: string[];
}

/** Loads a .glb or .gltf. Side files are found among `others` by name, and never fetched. */
export async function loadGltf(scene: Scene, model: File, others: File[]): Promise<LoadedGltf> {
  const { file, sideFiles, missing } = await inspectGltf(model, others);
  const urls = objectUrls(sideFiles);
  // The Inspector turns on a validator that only Babylon's own host serves.
  SceneLoader.OnPluginActivatedObservable.addOnce((loader) => Object.assign(loader, { validate: false }));
  try {
    const container = await LoadAssetContainerAsync(file, scene, {
      rootUrl: '',
      pluginOptions: {
        gltf: {
          animationStartMode: GLTFLoaderAnimationStartMode.NONE,
          createInstances: false,
          extensionOptions: { KHR_lights_punctual: { enabled: false } },
          preprocessUrlAsync: async (uri) => {
            const url = urls.get(uri.replace(/^file:/, ''));
            if (!url) throw new Error(`it needs ${uri}. Open them together.`);
            return url;
          },
        },
      },
    });
    return { container, used: [...sideFiles.values()], missing };
  } catch (cause) {
    const reason = (cause as Error).message.replace(/^Unable to load from .*?: /, '');
    throw new Error(`it is not valid glTF (${reason}).`, { cause });
  } finally {
    urls.forEach((url) => URL.revokeObjectURL(url));
  }
}

function objectUrls(sideFiles: SideFiles): Map<string, string> {
  return new Map([...sideFiles].map(([uri, file]) => [uri, URL.createObjectURL(file)]));
}
