import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { formats, type Format } from '../../../io/write/formats.ts';
import type { Editor } from '../../editor.ts';
import { openDialog } from '../dialog.ts';
import { create } from '../elements.ts';
import type { SceneContent } from '../../scene/content.ts';
import { checkSurface, exportSurface, type Choices } from '../../export/actions.ts';

const ERROR_PER_DIAGONAL = 0.0005;
const LEAST_TRIANGLES = 4;

const goals = { none: 'No', triangles: 'To a triangle count', error: 'To an error' };

/** The last choices, offered again while the scene stays. */
const remembered = new WeakMap<SceneContent, string[]>();

const selectOf = (options: string[][]): HTMLSelectElement =>
  create('select', {}, ...options.map(([value, label]) => create('option', { value }, label)));

function diagonalInFile({ parts, fileFromWorld }: SceneContent): number {
  const { min, max } = Mesh.MinMax(parts.map(({ mesh }) => mesh));
  return Vector3.TransformNormal(max.subtract(min), fileFromWorld).length();
}

export function showOptions(editor: Editor): void {
  const { content } = editor;
  if (!content) return;
  const { element, body, footer } = openDialog('Export');
  const format = selectOf(Object.entries(formats).map(([value, { label }]) => [value, label]));
  const goal = selectOf(Object.entries(goals));
  const triangles = create('input', { type: 'number', required: true, min: `${LEAST_TRIANGLES}` });
  const error = create('input', { type: 'number', required: true, min: '0', step: 'any' });
  triangles.valueAsNumber = Math.max(
    Math.round((editor.viewport.triangles.current ?? 0) / 4),
    LEAST_TRIANGLES,
  );
  error.valueAsNumber = Number((ERROR_PER_DIAGONAL * diagonalInFile(content)).toPrecision(1));
  const controls = [format, goal, triangles, error];
  remembered.get(content)?.forEach((value, index) => (controls[index].value = value));

  const labels = ['Format', 'Simplify', 'Triangles', 'Error, in the file’s units'];
  const form = create(
    'form',
    { id: 'export-options' },
    create(
      'p',
      {},
      'The surface as it is on screen, with the parts outside the view, in the file’s own units.',
    ),
    ...controls.map((control, index) => create('label', {}, create('span', {}, labels[index]), control)),
  );
  const showGoal = (): void => {
    for (const [name, input] of Object.entries({ triangles, error }))
      input.disabled = input.parentElement!.hidden = goal.value !== name;
  };
  goal.onchange = showGoal;
  showGoal();

  const start = (action: (editor: Editor, choices: Choices) => Promise<void>) => (event: Event) => {
    event.preventDefault();
    if (!form.reportValidity()) return;
    remembered.set(
      content,
      controls.map(({ value }) => value),
    );
    element.close();
    const simplifications = {
      triangles: { triangles: triangles.valueAsNumber },
      error: { error: error.valueAsNumber },
    };
    const simplification = simplifications[goal.value as keyof typeof simplifications];
    void action(editor, { format: format.value as Format, simplification });
  };
  form.onsubmit = start(exportSurface);
  body.append(form);
  footer.append(
    create(
      'button',
      { title: 'Find open and non-manifold edges, and show them', onclick: start(checkSurface) },
      'Check',
    ),
    create('button', { className: 'primary', onclick: start(exportSurface) }, 'Export'),
  );
}
