import { ButtonLine } from '@babylonjs/inspector';
import { useCallback, useSyncExternalStore, type ReactElement } from 'react';
import type { ChoiceSpec, NumberSpec } from '../../../core/settings/specs.ts';
import { ChoiceLine, NumberLine } from '../../../inspector/spec-lines.tsx';
import { edit } from '../../commands.ts';
import type { Editor } from '../../editor.ts';
import { sculptedHeights } from '../../sculpt/commands.ts';
import type { EditorDocument } from '../../state/document.ts';
import { download } from '../browser.ts';
import { brushInputOf, type Brush } from '../brush-input.ts';

const toolSpec: ChoiceSpec<Brush['tool']> = {
  label: 'Brush',
  help: 'Drag on the model to sculpt, and beside it to orbit. Shift smooths, and Ctrl turns Raise and Lower round.',
  options: { off: 'Off', raise: 'Raise', lower: 'Lower', smooth: 'Smooth' },
  default: 'off',
};

const numberSpecs = {
  radius: {
    label: 'Brush radius',
    help: 'In pixels on screen.',
    default: 40,
    min: 2,
    max: 400,
    slider: { min: 4, max: 200, step: 1 },
  },
  strength: {
    label: 'Brush strength',
    help: 'How much one stroke does.',
    default: 0.5,
    min: 0,
    max: 1,
    slider: { min: 0, max: 1, step: 0.01 },
  },
} satisfies Record<string, NumberSpec>;

function save(editor: Editor, format: 'png' | 'exr'): Promise<void> {
  return editor.status.run(async () => {
    const short = (value: number): number => Number(value.toPrecision(5));
    const notes = sculptedHeights(editor, format).map(({ file, scale, midLevel }) => {
      download(file.name, file);
      return `${file.name} gives this relief at a scale of ${short(scale)} and a mid level of ${short(midLevel)}.`;
    });
    editor.status.warn(notes);
  });
}

export function SculptLines({
  editor,
  document: { maps },
}: {
  editor: Editor;
  document: EditorDocument;
}): ReactElement {
  const input = brushInputOf(editor);
  const subscribe = useCallback(
    (listener: () => void) => {
      const observer = input.onChanged.add(listener);
      return () => observer.remove();
    },
    [input],
  );
  const brush = useSyncExternalStore(subscribe, () => input.brush);
  return (
    <>
      <ChoiceLine spec={toolSpec} value={brush.tool} onChange={(tool) => input.set({ tool })} />
      {brush.tool !== 'off' &&
        (['radius', 'strength'] as const).map((key) => {
          const spec = numberSpecs[key];
          const change = (value: number): void =>
            input.set({ [key]: Math.min(Math.max(value, spec.min), spec.max) });
          return <NumberLine key={key} spec={spec} value={brush[key]} onChange={change} />;
        })}
      {Object.keys(maps.sculpt?.files ?? {}).length > 0 && (
        <>
          <ButtonLine label="Save as 16-bit PNG" onClick={() => void save(editor, 'png')} />
          <ButtonLine label="Save as EXR" onClick={() => void save(editor, 'exr')} />
          <ButtonLine
            label="Remove all strokes"
            onClick={() => edit(editor, { maps: { ...maps, sculpt: { ...maps.sculpt!, files: {} } } })}
          />
        </>
      )}
    </>
  );
}
