import type { ReactElement } from 'react';
import { actions, keysText, modeActions, type Action } from '../actions.ts';
import type { Page } from '../page.ts';
import { Modal, TextTable } from './modal.tsx';

/** Keys that Babylon's camera and Monaco handle themselves. */
const builtIn = [
  ['In the scene: orbit', 'Arrow keys'],
  ['In the scene: zoom', 'Alt+↑ or Alt+↓'],
  ['In the scene: pan', 'Ctrl+Arrow keys'],
  ['On the divider: move it', '← or →'],
  ['In the code: complete', 'Ctrl+Space'],
  ['In the code: find', 'Ctrl+F'],
  ['In the code: leave it', 'Escape'],
];

const rowsOf = (list: Action[]): string[][] =>
  list.flatMap(({ help, keys }) => (keys ? [[help, keysText(keys)]] : []));

export function ShortcutsDialog({ page }: { page: Page }): ReactElement {
  const tables = [
    [['Action', 'Key'], ...rowsOf(Object.values(actions))],
    [['Mode', 'Key'], ...rowsOf(modeActions)],
    [['Where the focus is', 'Key'], ...builtIn],
  ];
  return (
    <Modal page={page} title="Keyboard shortcuts" width={940}>
      <div style={{ display: 'flex', flexWrap: 'wrap', alignItems: 'start', columnGap: 24 }}>
        {tables.map((rows) => (
          <div key={rows[0][0]} style={{ flex: 'auto' }}>
            <TextTable rows={rows} wraps />
          </div>
        ))}
      </div>
    </Modal>
  );
}
