import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { Button, Field, Input, Select } from '@fluentui/react-components';
import { useRef, useState, type ReactElement } from 'react';
import { formats, type Format } from '../../../io/write/formats.ts';
import type { Editor } from '../../editor.ts';
import type { SceneContent } from '../../scene/content.ts';
import type { Page } from '../page.ts';
import { Modal } from './modal.tsx';

const ERROR_PER_DIAGONAL = 0.0005;
const LEAST_TRIANGLES = 4;

const goals = { none: 'No', triangles: 'To a triangle count', error: 'To an error' };

/** As the form's controls hold them. */
type Fields = Record<'format' | 'goal' | 'triangles' | 'error', string>;

/** The last choices, offered again while the scene stays. */
const remembered = new WeakMap<SceneContent, Fields>();

function startingFields({ viewport }: Editor, { parts, fileFromWorld }: SceneContent): Fields {
  const { min, max } = Mesh.MinMax(parts.map(({ mesh }) => mesh));
  const diagonal = Vector3.TransformNormal(max.subtract(min), fileFromWorld).length();
  return {
    format: Object.keys(formats)[0],
    goal: 'none',
    triangles: String(Math.max(Math.round((viewport.triangles.current ?? 0) / 4), LEAST_TRIANGLES)),
    error: String(Number((ERROR_PER_DIAGONAL * diagonal).toPrecision(1))),
  };
}

export default function ExportDialog({ page }: { page: Page }): ReactElement {
  const content = page.editor.sync.content!;
  const form = useRef<HTMLFormElement>(null);
  const [fields, setFields] = useState(() => remembered.get(content) ?? startingFields(page.editor, content));
  const bind = (name: keyof Fields): object => ({
    value: fields[name],
    onChange: (_: unknown, { value }: { value: string }) => setFields({ ...fields, [name]: value }),
  });
  const start = (task: 'export' | 'check'): void => {
    if (!form.current!.reportValidity()) return;
    remembered.set(content, fields);
    const simplification = {
      triangles: { triangles: Number(fields.triangles) },
      error: { error: Number(fields.error) },
    }[fields.goal];
    page.set({
      dialog: { name: 'export-progress', task, choices: { format: fields.format as Format, simplification } },
    });
  };
  const options = (labels: string[][]): ReactElement[] =>
    labels.map(([value, label]) => (
      <option key={value} value={value}>
        {label}
      </option>
    ));

  const footer = (
    <>
      <Button title="Find open and non-manifold edges, and show them" onClick={() => start('check')}>
        Check
      </Button>
      <Button appearance="primary" onClick={() => start('export')}>
        Export
      </Button>
    </>
  );
  return (
    <Modal page={page} title="Export" footer={footer}>
      <form
        ref={form}
        style={{ display: 'grid', gap: 10 }}
        onSubmit={(event) => {
          event.preventDefault();
          start('export');
        }}
      >
        <span>The surface as it is on screen, with the parts outside the view, in the file’s own units.</span>
        <Field label="Format">
          <Select {...bind('format')}>
            {options(Object.entries(formats).map(([value, { label }]) => [value, label]))}
          </Select>
        </Field>
        <Field label="Simplify">
          <Select {...bind('goal')}>{options(Object.entries(goals))}</Select>
        </Field>
        {fields.goal === 'triangles' && (
          <Field label="Triangles">
            <Input type="number" required min={LEAST_TRIANGLES} {...bind('triangles')} />
          </Field>
        )}
        {fields.goal === 'error' && (
          <Field label="Error, in the file’s units">
            <Input type="number" required min={0} step="any" {...bind('error')} />
          </Field>
        )}
      </form>
    </Modal>
  );
}
