import { ButtonLine } from '@babylonjs/inspector';
import type { ReactElement } from 'react';
import type { ChoiceSpec, NumberSpec } from '../../../core/settings/specs.ts';
import { ChoiceLine, NumberLine, SwitchLine } from '../../../inspector/spec-lines.tsx';
import type { EditorDocument } from '../../../io/project/document.ts';
import { edit } from '../../commands.ts';
import type { Editor } from '../../editor.ts';

const playSpec = { label: 'Play', help: 'Lets the scene move. Key: P.', default: true };

const refillSpec: NumberSpec = {
  label: 'Refill time',
  help: 'How many seconds a full trench takes to fill in. 0 keeps tracks for ever.',
  default: 0,
  min: 0,
  max: Infinity,
  slider: { min: 0, max: 60, step: 1 },
};

const animationSpec = (animations: { name: string }[]): ChoiceSpec => ({
  label: 'Animation',
  help: 'One of the model’s own. It moves the input triangles, which are then tessellated.',
  options: Object.fromEntries(['Rest pose', ...animations.map(({ name }) => name)].entries()),
  default: '0',
});

export function ActivityLines({
  editor,
  document,
}: {
  editor: Editor;
  document: EditorDocument;
}): ReactElement {
  const trails = editor.sync.content?.parts.flatMap(({ trail }) => trail ?? []) ?? [];
  const animations = editor.sync.content?.animations ?? [];
  const clear = (): void => {
    for (const trail of trails) trail.clear();
    editor.frames.invalidate();
  };
  return (
    <>
      {animations.length > 0 && (
        <ChoiceLine
          spec={animationSpec(animations)}
          value={document.animation?.toString()}
          onChange={(number) => edit(editor, { animation: Number(number) })}
        />
      )}
      <SwitchLine
        spec={playSpec}
        value={document.playing}
        onChange={(playing) => edit(editor, { playing })}
      />
      {trails.length > 0 && (
        <>
          <NumberLine
            spec={refillSpec}
            value={document.refillSeconds}
            symbol=" s"
            onChange={(refillSeconds) => edit(editor, { refillSeconds })}
          />
          <ButtonLine label="Clear tracks" onClick={clear} />
        </>
      )}
    </>
  );
}
