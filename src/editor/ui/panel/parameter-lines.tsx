import { MessageBar } from '@babylonjs/inspector';
import type { ReactElement } from 'react';
import type { HookParameter, HookProgram } from '../../../babylon/index.ts';
import { numberSpecs, type NumberSpec } from '../../../core/settings/specs.ts';
import { NumberLine } from '../../../inspector/spec-lines.tsx';
import { parameterChange } from '../../state/code.ts';
import { parametersFor } from '../../../io/project/mesh-settings.ts';
import type { EditorDocument } from '../../../io/project/document.ts';
import { edit } from '../../commands.ts';
import type { Editor } from '../../editor.ts';
import { modes } from '../../../io/project/modes.ts';

function specOf({ name, default: value, range }: HookParameter): NumberSpec {
  const ends = range && range[0] !== range[1] ? range : [0, 2 * value || 1];
  const [min, max] = [Math.min(...ends), Math.max(...ends)];
  return {
    ...numberSpecs.scale,
    label: name,
    help: 'An override in the Shader tab. A comment after it, such as “0 to 2”, sets this slider’s range.',
    default: value,
    slider: { min, max, step: 10 ** Math.floor(Math.log10((max - min) / 100)) },
  };
}

/** A slider for each parameter of the Shader tab's hooks. */
export function ParameterLines(props: {
  editor: Editor;
  document: EditorDocument;
  program: HookProgram;
}): ReactElement {
  const { editor, document, program } = props;
  const { displaces, parallax } = modes[document.mode];
  if (!displaces || parallax)
    return <MessageBar intent="info" message="This mode moves no vertices, and so calls no hooks." />;
  const values = parametersFor(document, program);
  return (
    <>
      {program.parameters.map((parameter) => (
        <NumberLine
          key={parameter.name}
          spec={specOf(parameter)}
          value={values[parameter.name]}
          onChange={(value) => edit(editor, parameterChange(editor.store.document!, parameter.name, value))}
        />
      ))}
    </>
  );
}
