import { Color3 } from '@babylonjs/core/Maths/math.color.js';
import { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import { LinesMesh } from '@babylonjs/core/Meshes/linesMesh.js';
import type { Checked } from '../../io/write/write-model.ts';
import type { Editor } from '../editor.ts';
import { create, element } from '../ui/elements.ts';

const kinds = [
  { key: 'open', label: 'open', color: '#ff3b47' },
  { key: 'nonManifold', label: 'non-manifold', color: '#ffd21f' },
] as const;

const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

let clearShown: (() => void) | undefined;

/** Reports a check, and draws its edges through the model, until it is dismissed or the document changes. */
export function showFaults(editor: Editor, checked: Checked, fileFromWorld: Matrix): void {
  clearShown?.();
  const { scene } = editor.viewport;
  const meshes = kinds
    .filter(({ key }) => checked[key].length > 0)
    .map(({ key, label, color }) => {
      const lines = new LinesMesh(`Check: ${label} edges`, scene);
      lines.setVerticesData('position', checked[key]);
      lines.setIndices(new Uint32Array(checked[key].length / 3).map((_, i) => i));
      lines.freezeWorldMatrix(Matrix.Invert(fileFromWorld));
      // A later group is drawn with a fresh depth buffer.
      return Object.assign(lines, {
        color: Color3.FromHexString(color),
        renderingGroupId: 1,
        isPickable: false,
      });
    });

  const verdict = checked.open.length > 0 ? 'Not closed' : 'Closed';
  const counts = kinds.map(({ key, label, color }) => {
    const count = create('span', {}, counted(checked[key].length / 6, `${label} edge`));
    if (checked[key].length > 0) count.style.setProperty('--swatch', color);
    return count;
  });
  const report = create(
    'div',
    { id: 'check-report', className: 'chip', role: 'status' },
    create('strong', {}, `${verdict}, with ${counted(checked.triangles, 'triangle')}`),
    ...counts,
    create('button', { ariaLabel: 'Dismiss the check', onclick: clear }, '✕'),
  );
  element('viewport').append(report);

  const { document } = editor;
  const observer = editor.onChanged.add(() => editor.document !== document && clear());
  function clear(): void {
    observer.remove();
    report.remove();
    for (const mesh of meshes) mesh.dispose();
    clearShown = undefined;
    editor.redraw();
  }
  clearShown = clear;
  editor.redraw();
}
