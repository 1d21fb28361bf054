import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { Button, Checkbox, Field, Input, makeStyles, Select } from '@fluentui/react-components';
import { useRef, useState, type ReactElement } from 'react';
import { limits } from '../../../io/limits.ts';
import { formats, type Format } from '../../../io/write/formats.ts';
import type { Editor } from '../../editor.ts';
import { MIN_WALL, type ExportChoices } from '../../export/choices.ts';
import type { SceneContent } from '../../scene/content.ts';
import { unitNameOf } from '../../scene/file-space.ts';
import type { Page } from '../page.ts';
import { PHONE } from '../screens.ts';
import { Modal } from './modal.tsx';

/** What the fields start with, as shares of the model's diagonal. */
const SHARES = { length: 0.003, tolerance: 0.0003, base: 0.02, error: 0.0005 };
const LEAST_TRIANGLES = 4;
const MILLION = 1e6;

const useStyles = makeStyles({
  form: {
    display: 'grid',
    gridTemplateColumns: '1fr 1fr',
    alignItems: 'end',
    gap: '10px 16px',
    [PHONE]: { gridTemplateColumns: '1fr' },
  },
});

const details = {
  automatic: 'Fine enough for the map',
  tolerance: 'Within a tolerance',
  length: 'By edge length',
  screen: 'As on screen',
};
const goals = { none: 'No', triangles: 'To a triangle count', error: 'To an error' };

/** As the form's controls hold them. */
type Texts = Record<
  'format' | 'detail' | 'goal' | 'triangles' | 'budget' | 'minWall' | keyof typeof SHARES,
  string
>;
type Fields = Texts & { isSolid: boolean };

/** The last choices, offered again while the scene stays. */
const remembered = new WeakMap<SceneContent, Fields>();

function startingFields({ viewport, store }: Editor, { parts, fileFromWorld, title }: SceneContent): Fields {
  const { min, max } = Mesh.MinMax(parts.map(({ mesh }) => mesh));
  const diagonal = Vector3.TransformNormal(max.subtract(min), fileFromWorld).length();
  const lengths = Object.entries(SHARES).map(([name, share]) => [
    name,
    String(Number((share * diagonal).toPrecision(1))),
  ]);
  const own = title.toLowerCase().split('.').at(-1)!;
  return {
    ...Object.fromEntries(lengths),
    format: Object.hasOwn(formats, own) ? own : Object.keys(formats)[0],
    detail: 'automatic',
    budget: String(store.document!.maxTriangles / MILLION),
    minWall: String(MIN_WALL),
    isSolid: false,
    goal: 'none',
    triangles: String(Math.max(Math.round((viewport.triangles.current ?? 0) / 4), LEAST_TRIANGLES)),
  };
}

function choicesFrom(fields: Fields): ExportChoices {
  const detail = {
    tolerance: { mode: 'tolerance', error: Number(fields.tolerance) } as const,
    length: { mode: 'length', length: Number(fields.length) } as const,
    screen: 'screen' as const,
  }[fields.detail];
  const simplification = {
    triangles: { triangles: Number(fields.triangles) },
    error: { error: Number(fields.error) },
  }[fields.goal];
  return {
    format: fields.format as Format,
    detail,
    maxTriangles: Math.round(MILLION * Number(fields.budget)),
    solid: fields.isSolid ? { base: Number(fields.base) } : undefined,
    simplification,
    minWall: Number(fields.minWall),
  };
}

export default function ExportDialog({ page }: { page: Page }): ReactElement {
  const content = page.editor.sync.content!;
  const styles = useStyles();
  const form = useRef<HTMLFormElement>(null);
  const [fields, setFields] = useState(() => remembered.get(content) ?? startingFields(page.editor, content));
  const bind = (name: keyof Texts): object => ({
    value: fields[name],
    onChange: (_: unknown, { value }: { value: string }) => setFields({ ...fields, [name]: value }),
  });
  const start = (task: 'export' | 'check'): void => {
    if (!form.current!.reportValidity()) return;
    remembered.set(content, fields);
    page.set({ dialog: { name: 'export-progress', task, choices: choicesFrom(fields) } });
  };
  const choice = (name: keyof Texts, label: string, options: string[][]): ReactElement => (
    <Field label={label} style={{ gridColumn: 1 }}>
      <Select {...bind(name)}>
        {options.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </Select>
    </Field>
  );
  const number = (name: keyof Texts, label: string, range: object): ReactElement => (
    <Field label={label}>
      <Input type="number" required step="any" style={{ minWidth: 0 }} {...range} {...bind(name)} />
    </Field>
  );
  const length = (name: keyof Texts, label: string, min = 1e-9): ReactElement =>
    number(name, `${label}, ${unitNameOf(content) ?? 'in the model’s units'}`, { min });

  const footer = (
    <>
      <Button title="Find what would spoil a print, and show it" onClick={() => start('check')}>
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
        className={styles.form}
        onSubmit={(event) => {
          event.preventDefault();
          start('export');
        }}
      >
        {choice(
          'format',
          'Format',
          Object.entries(formats).map(([value, { label }]) => [value, label]),
        )}
        {fields.detail !== 'screen' &&
          number('budget', 'Budget, millions of triangles', {
            min: 1 / MILLION,
            max: limits.bakedTriangles / MILLION,
          })}
        {choice('detail', 'Detail', Object.entries(details))}
        {fields.detail === 'tolerance' && length('tolerance', 'Tolerance')}
        {fields.detail === 'length' && length('length', 'Longest edge')}
        {choice('goal', 'Simplify', Object.entries(goals))}
        {fields.goal === 'triangles' && number('triangles', 'Triangles', { min: LEAST_TRIANGLES, step: 1 })}
        {fields.goal === 'error' && length('error', 'Error', 0)}
        <div style={{ gridColumn: 1 }}>
          <Checkbox
            label="Close a sheet into a solid"
            title="Adds walls and a flat base, so that a relief can be printed"
            checked={fields.isSolid}
            onChange={(_, { checked }) => setFields({ ...fields, isSolid: checked === true })}
          />
        </div>
        {fields.isSolid && length('base', 'Base thickness')}
        <div style={{ gridColumn: 1 }}>
          {number('minWall', 'Check for walls thinner than, mm', { min: 0.001 })}
        </div>
      </form>
    </Modal>
  );
}
