import { ButtonLine, MessageBar, TextPropertyLine } from '@babylonjs/inspector';
import { useEffect, useReducer, useState, type ReactElement } from 'react';
import type { NumberSpec } from '../../../core/settings/specs.ts';
import { SHARP } from '../../../core/subdivision/cage.ts';
import { NumberLine, SwitchLine } from '../../../inspector/spec-lines.tsx';
import { edit } from '../../commands.ts';
import type { Editor } from '../../editor.ts';
import type { EditorDocument } from '../../../io/project/document.ts';
import { cageOverlayOf, type CageOverlay } from '../cage-overlay.ts';

const cageSpec = {
  label: 'Show cage',
  help: 'Draws the polygons that are subdivided, with creases from yellow to red. Click an edge to set its sharpness.',
  default: false,
};

const sharpnessSpec: NumberSpec = {
  label: 'Sharpness',
  help: 'Of the picked edges: 0 is smooth, and 10 is sharp. Open edges, and those past the crease angle, stay sharp.',
  default: 0,
  min: 0,
  max: SHARP,
  slider: { min: 0, max: SHARP, step: 0.1 },
};

export default function CreaseLines({
  editor,
  document,
}: {
  editor: Editor;
  document: EditorDocument;
}): ReactElement {
  const [overlay, setOverlay] = useState<CageOverlay>();
  const [, refresh] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    setOverlay(cageOverlayOf(editor));
    const observer = cageOverlayOf(editor).onPicked.add(refresh);
    return () => observer.remove();
  }, [editor]);
  const picked = (document.showCage && overlay?.sharpness) || [];
  return (
    <>
      <SwitchLine
        spec={cageSpec}
        value={document.showCage}
        onChange={(showCage) => edit(editor, { showCage })}
      />
      {document.showCage && (
        <TextPropertyLine
          label="Picked edges"
          description="Click an edge to pick it. Shift-click adds one, or takes it away."
          value={picked.length > 0 ? String(picked.length) : 'Click one'}
        />
      )}
      {picked.length > 0 && (
        <NumberLine
          spec={sharpnessSpec}
          value={Number(picked.reduce((a, b) => Math.max(a, b)).toPrecision(6))}
          onChange={(value) => overlay!.sharpenPicked(value)}
        />
      )}
      {overlay?.warnings.map((warning) => (
        <MessageBar key={warning} intent="warning" message={warning} />
      ))}
      {Object.values(document.creases ?? {}).some((edits) => edits.length > 0) && (
        <ButtonLine label="Reset all creases" onClick={() => edit(editor, { creases: undefined })} />
      )}
    </>
  );
}
