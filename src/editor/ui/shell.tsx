/** Fits the Inspector's shell into the page, and gives it a frame rate that knows of idling. */
import { ShellServiceIdentity, type IShellService, type ServiceDefinition } from '@babylonjs/inspector';
import { Caption1 } from '@fluentui/react-components';
import { useLayoutEffect, type ReactElement } from 'react';
import type { Editor } from '../editor.ts';
import { FRAME_RATE_HELP, useFrameRate } from './panel/frame-rate.ts';

/** Marks the shell's centre and what holds it, so that `page.css` can place the panes on either side in its own grid. */
function markCentre(marker: HTMLElement | null): void {
  const centre = marker?.parentElement;
  if (!centre) return;
  centre.dataset.shell = 'centre';
  for (let holder = centre.parentElement; holder && holder.id !== 'workspace'; holder = holder.parentElement)
    holder.dataset.shell = 'holder';
}

/** How the user left the last scene's Inspector. Each scene gets a new one. */
let left: { tabs: string[]; isExplorerOpen: boolean; isPanelOpen: boolean } | undefined;

function remember(shell: IShellService): void {
  const tabs = document.querySelectorAll<HTMLButtonElement>(
    '#workspace .fui-Toolbar [role=radio][aria-checked=true]',
  );
  // A scene may end before its Inspector has been laid out.
  if (!shell.rightSidePaneContainer) return;
  left = {
    tabs: [...tabs].map(({ value }) => value),
    isExplorerOpen: shell.leftSidePaneContainer?.isCollapsed === false,
    isPanelOpen: !shell.rightSidePaneContainer.isCollapsed,
  };
}

export function restoreShell(shell: IShellService): void {
  if (!left) return;
  for (const pane of shell.sidePanes) if (left.tabs.includes(pane.key)) pane.select();
  if (left.isExplorerOpen) shell.leftSidePaneContainer?.expand();
  if (!left.isPanelOpen) shell.rightSidePaneContainer?.collapse();
}

export const shellService = (editor: Editor): ServiceDefinition<[], [IShellService]> => ({
  friendlyName: 'Fit into the page',
  consumes: [ShellServiceIdentity],
  factory: (shell) => {
    function Marker(): ReactElement {
      // A layout effect ends while the shell is still in the page.
      useLayoutEffect(() => () => remember(shell), []);
      return <span ref={markCentre} hidden />;
    }
    const registrations = [
      shell.addCentralContent({ key: 'Marker', component: Marker }),
      shell.addToolbarItem({
        key: 'Frame rate',
        verticalLocation: 'bottom',
        horizontalLocation: 'right',
        order: 300,
        teachingMoment: false,
        component: function FrameRate(): ReactElement {
          return (
            <Caption1 data-frame-rate title={FRAME_RATE_HELP}>
              {useFrameRate(editor)}
            </Caption1>
          );
        },
      }),
    ];
    return { dispose: () => registrations.forEach((registration) => registration.dispose()) };
  },
});
