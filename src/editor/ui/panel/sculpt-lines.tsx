import { ButtonLine } from '@babylonjs/inspector';
import type { ReactElement } from 'react';
import type { ChoiceSpec } from '../../../core/settings/specs.ts';
import { ChoiceLine } from '../../../inspector/spec-lines.tsx';
import { edit } from '../../commands.ts';
import type { Editor } from '../../editor.ts';
import type { Tool } from '../../sculpt/brush.ts';
import { sculptedHeights } from '../../sculpt/commands.ts';
import type { EditorDocument } from '../../../io/project/document.ts';
import { download } from '../browser.ts';
import { isMaskTool } from '../brush-input.ts';
import { BrushNumberLine, useBrush } from './brush-lines.tsx';

const toolSpec: ChoiceSpec<Tool | 'off'> = {
  label: 'Brush',
  help: 'Drag on the model to sculpt, and beside it to orbit. Shift smooths, and Ctrl turns Raise and Lower round.',
  options: { off: 'Off', raise: 'Raise', lower: 'Lower', smooth: 'Smooth' },
  default: 'off',
};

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
  const [brush, setBrush] = useBrush(editor);
  const tool = isMaskTool(brush.tool) ? 'off' : brush.tool;
  return (
    <>
      <ChoiceLine spec={toolSpec} value={tool} onChange={(tool) => setBrush({ tool })} />
      {tool !== 'off' && (
        <>
          <BrushNumberLine editor={editor} name="radius" />
          <BrushNumberLine editor={editor} name="strength" />
        </>
      )}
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
