import {
  PropertiesServiceIdentity,
  ShowInspector,
  type IPropertiesService,
  type ServiceDefinition,
} from '@babylonjs/inspector';
import { useEffect, type ReactElement } from 'react';
import { createSidePaneService, tessellationSectionsService } from '../../inspector/services.tsx';
import type { Editor } from '../editor.ts';
import { EditorPane } from './editor-pane.tsx';

/** Below this window width the scene explorer starts collapsed, to leave room for the picture. */
const WIDE_WINDOW = 1500;
const NARROW_WINDOW = 700;

/** Resolves once the Inspector has laid out the page. */
export function openInspector(editor: Editor, container: HTMLElement): Promise<void> {
  // A pane in a window of its own sends no input events to this one.
  const redrawService: ServiceDefinition<[], [IPropertiesService]> = {
    friendlyName: 'Redraw after edits',
    consumes: [PropertiesServiceIdentity],
    factory: (properties) => {
      const observer = properties.onPropertyChanged.add(() => editor.redraw());
      return { dispose: () => observer.remove() };
    },
  };

  return new Promise((resolve) => {
    // A collapsed pane is not mounted.
    if (innerWidth < NARROW_WINDOW) resolve();
    const paneService = createSidePaneService(function Pane({ scene }): ReactElement {
      useEffect(() => resolve(), []);
      return <EditorPane editor={editor} scene={scene} />;
    });
    ShowInspector(editor.viewport.scene, {
      containerElement: container,
      layoutMode: 'inline',
      themeMode: 'dark',
      showThemeSelector: false,
      autoResizeEngine: false,
      disableTeachingMoments: true,
      leftPaneDefaultCollapsed: innerWidth < WIDE_WINDOW,
      rightPaneDefaultCollapsed: innerWidth < NARROW_WINDOW,
      serviceDefinitions: [paneService, tessellationSectionsService, redrawService],
    });
  });
}
