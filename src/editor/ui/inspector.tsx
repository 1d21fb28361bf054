import { SceneLoader } from '@babylonjs/core/Loading/sceneLoader.js';
import {
  PropertiesServiceIdentity,
  ShowInspector,
  ThemeServiceIdentity,
  type IPropertiesService,
  type IThemeService,
  type ServiceDefinition,
} from '@babylonjs/inspector';
import { useEffect, type ReactElement } from 'react';
import { onPick } from '../../babylon/compat/gpu-picker.ts';
import { createSidePaneService, tessellationSectionsService } from '../../inspector/services.tsx';
import type { Editor } from '../editor.ts';
import { EditorPane } from './panel/editor-pane.tsx';
import { restoreShell, shellService } from './shell.tsx';
import { currentTheme, onThemeChanged } from './theme.tsx';

const themeService: ServiceDefinition<[], [IThemeService]> = {
  friendlyName: 'Follow the page’s theme',
  consumes: [ThemeServiceIdentity],
  factory: (service) => {
    const observer = onThemeChanged.add(() => (service.mode = currentTheme()));
    return { dispose: () => observer.remove() };
  },
};

/** The Inspector turns on a glTF validator that only Babylon's own host serves. This comes after it. */
const loaderService: ServiceDefinition<[], [IPropertiesService]> = {
  friendlyName: 'Load without validating',
  consumes: [PropertiesServiceIdentity],
  factory: () => {
    const observer = SceneLoader.OnPluginActivatedObservable.add((loader) =>
      Object.assign(loader, { validate: false }),
    );
    return { dispose: () => observer.remove() };
  },
};

/** Opens it on the current scene, and resolves once it has laid out the page. */
export function openInspector(
  editor: Editor,
  container: HTMLElement,
): Promise<ReturnType<typeof ShowInspector>> {
  const picks = onPick.add((pick) => {
    const frames = editor.viewport.scene.onAfterRenderObservable.add(() => editor.frames.invalidate());
    const end = (): void => frames.remove();
    editor.frames.invalidate();
    pick.then(end, end);
  });
  // A pane in a window of its own sends no input events to this one.
  const redrawService: ServiceDefinition<[], [IPropertiesService]> = {
    friendlyName: 'Redraw after edits',
    consumes: [PropertiesServiceIdentity],
    factory: (properties) => {
      const observer = properties.onPropertyChanged.add(() => editor.frames.invalidate());
      return { dispose: () => observer.remove() };
    },
  };

  return new Promise((resolve) => {
    const paneService = createSidePaneService(function Pane({ scene }): ReactElement {
      useEffect(() => resolve(token), []);
      return <EditorPane editor={editor} scene={scene} />;
    }, restoreShell);
    const token = ShowInspector(editor.viewport.scene, {
      containerElement: container,
      // `shell.tsx` lays its panes out around the scene, which so stays where it is in the page.
      layoutMode: 'overlay',
      themeMode: currentTheme(),
      showThemeSelector: false,
      autoResizeEngine: false,
      disableTeachingMoments: true,
      // The code is on the left.
      leftPaneDefaultCollapsed: true,
      serviceDefinitions: [
        paneService,
        tessellationSectionsService,
        redrawService,
        themeService,
        loaderService,
        shellService(editor),
      ],
    });
    token.onDisposed.addOnce(() => picks.remove());
  });
}
