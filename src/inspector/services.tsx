import { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import {
  PropertiesServiceIdentity,
  SceneContextIdentity,
  ShellServiceIdentity,
  StatsServiceIdentity,
  useObservableState,
  type IPropertiesService,
  type ISceneContext,
  type IShellService,
  type IStatsService,
  type ServiceDefinition,
} from '@babylonjs/inspector';
import { useCallback, useEffect, type ComponentType, type ReactElement } from 'react';
import { mendPicking } from '../babylon/compat/gpu-picker.ts';
import { tessellationOf } from '../babylon/mesh/lookup.ts';
import { ScenePane } from './scene-pane.tsx';
import { MeshStatistics, SceneStatistics } from './statistics-lines.tsx';

const TITLE = 'Tessellation';

function PaneIcon(): ReactElement {
  return (
    <svg width="20" height="20" viewBox="0 0 20 20" fill="none" stroke="currentColor" strokeLinejoin="round">
      <path d="M10 2.5 18.5 17h-17zM5.75 9.75h8.5L10 17z" />
    </svg>
  );
}

/** Adds a Tessellation side pane with the given content. It starts open, and then `arrange` may change that. */
export function createSidePaneService(
  Content: ComponentType<{ scene: Scene }>,
  arrange?: (shell: IShellService) => void,
): ServiceDefinition<[], [IShellService, ISceneContext]> {
  return {
    friendlyName: `${TITLE} pane`,
    consumes: [ShellServiceIdentity, SceneContextIdentity],
    factory: (shell, context) =>
      shell.addSidePane({
        key: TITLE,
        title: TITLE,
        icon: PaneIcon,
        horizontalLocation: 'right',
        verticalLocation: 'top',
        order: 0,
        teachingMoment: false,
        keepMounted: true,
        content: function Pane() {
          const currentScene = useCallback(() => context.currentScene, []);
          const scene = useObservableState(currentScene, context.currentSceneObservable);
          // The shell settles on a stock pane, and starts listening, in effects that run after this one.
          useEffect(
            () =>
              void setTimeout(() => {
                shell.sidePanes.find(({ key }) => key === TITLE)?.select();
                arrange?.(shell);
              }),
            [],
          );
          return scene && <Content scene={scene} />;
        },
      }),
  };
}

/** A side pane with the settings of every tessellated mesh in the scene. */
export const tessellationPaneService = createSidePaneService(ScenePane);

/** A Tessellation section in the Statistics pane, and in the Properties pane of a tessellated mesh, its clones and its instances. It also mends click-to-select. */
export const tessellationSectionsService: ServiceDefinition<[], [IStatsService, IPropertiesService]> = {
  friendlyName: `${TITLE} sections`,
  consumes: [StatsServiceIdentity, PropertiesServiceIdentity],
  factory: (statistics, properties) => {
    const section = { identity: TITLE, order: -1 };
    const registrations = [
      mendPicking(),
      statistics.addSection(section),
      statistics.addSectionContent({
        key: TITLE,
        section: TITLE,
        component: ({ context }) => <SceneStatistics scene={context} />,
      }),
      properties.addSection(section),
      properties.addSectionContent({
        key: TITLE,
        predicate: (entity): entity is AbstractMesh =>
          entity instanceof AbstractMesh && !!tessellationOf(entity),
        content: [
          {
            section: TITLE,
            component: ({ context }) => (
              <MeshStatistics meshes={() => [tessellationOf(context) ?? []].flat()} />
            ),
          },
        ],
      }),
    ];
    return { dispose: () => registrations.forEach((registration) => registration.dispose()) };
  },
};
