import { ButtonLine } from '@babylonjs/inspector';
import type { ReactElement } from 'react';
import type { ChoiceSpec } from '../../../core/settings/specs.ts';
import { ChoiceLine, SwitchLine } from '../../../inspector/spec-lines.tsx';
import type { Editor } from '../../editor.ts';
import { setMarks } from '../../mask/commands.ts';
import type { EditorDocument } from '../../../io/project/document.ts';
import { isMaskTool, type MaskTool } from '../brush-input.ts';
import { BrushNumberLine, useBrush } from './brush-lines.tsx';

const toolSpec: ChoiceSpec<MaskTool | 'off'> = {
  label: 'Mask tool',
  help: 'Masked faces are not displaced, and are blue while a tool is on. Click or drag on the model to mask, and beside it to orbit.',
  options: { off: 'Off', fill: 'Fill a face', mask: 'Paint' },
  default: 'off',
};

const eraseSpec = { label: 'Erase', help: 'Takes the mask off. Ctrl does so too.', default: false };

export function MaskLines({ editor, document }: { editor: Editor; document: EditorDocument }): ReactElement {
  const [brush, setBrush] = useBrush(editor);
  const tool = isMaskTool(brush.tool) ? brush.tool : 'off';
  return (
    <>
      <ChoiceLine spec={toolSpec} value={tool} onChange={(tool) => setBrush({ tool })} />
      {tool !== 'off' && (
        <>
          <BrushNumberLine key={tool} editor={editor} name={tool === 'fill' ? 'angle' : 'radius'} />
          <SwitchLine spec={eraseSpec} value={brush.erases} onChange={(erases) => setBrush({ erases })} />
        </>
      )}
      {document.maps.maskMarks && <ButtonLine label="Remove the mask" onClick={() => setMarks(editor, [])} />}
    </>
  );
}
