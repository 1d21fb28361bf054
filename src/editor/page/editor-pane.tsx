import type { Scene } from '@babylonjs/core/scene.js';
import { Accordion, AccordionSection, TextPropertyLine } from '@babylonjs/inspector';
import { useCallback, useSyncExternalStore, type ReactElement } from 'react';
import { numberSpecs, type ChoiceSpec } from '../../core/setting-specs.ts';
import {
  BudgetLine,
  DensityLines,
  DisplacementLines,
  SmoothingLines,
} from '../../inspector/setting-lines.tsx';
import { ChoiceLine, SwitchLine } from '../../inspector/spec-lines.tsx';
import { SceneStatistics } from '../../inspector/statistics-lines.tsx';
import { ViewLines } from '../../inspector/view-lines.tsx';
import type { EditorDocument } from '../document.ts';
import type { Editor } from '../editor.ts';
import { examples } from '../examples/index.ts';
import { modeNames, modes, type ModeName } from '../modes.ts';
import type { Subject } from '../subject/subject.ts';

const OPENED = 'opened';

const modeSpec: ChoiceSpec<ModeName> = {
  label: 'Mode',
  help: `How the surface gets its detail. Keys: ${modeNames.map((name, i) => `${i + 1} ${modes[name].label}`).join(', ')}.`,
  options: Object.fromEntries(modeNames.map((name) => [name, modes[name].label])) as Record<ModeName, string>,
  default: modeNames[0],
};

const splitSpec = {
  label: 'Compare',
  help: 'Splits the view, with the normal map alone on the left. Drag the divider. Key: C.',
  default: false,
};

function exampleSpec(subject: Subject): ChoiceSpec {
  const options = Object.fromEntries(examples.map(({ name, title }) => [name, title]));
  return {
    label: 'Example',
    help: 'Loads an example with its own settings. You can also drop a model or a height image on the page.',
    options: subject.example ? options : { ...options, [OPENED]: subject.title },
    default: OPENED,
  };
}

/** The power of ten by which a slider must stretch to hold `value` comfortably. */
function stretchFor(value: number, { slider }: { slider: { max: number } }): number {
  return value > 0 ? 10 ** Math.ceil(Math.log10((1.5 * value) / slider.max)) : 1;
}

function ModeLines(props: { editor: Editor; document: EditorDocument; subject: Subject }): ReactElement {
  const { editor, document, subject } = props;
  const { density, smoothing } = modes[document.mode];
  return (
    <>
      <ChoiceLine
        spec={exampleSpec(subject)}
        value={document.example}
        onChange={(name) => {
          const example = examples.find((candidate) => candidate.name === name);
          if (example) void editor.loadExample(example);
        }}
      />
      <ChoiceLine spec={modeSpec} value={document.mode} onChange={(mode) => editor.edit({ mode })} />
      <DensityLines
        value={document.densities[density]}
        sliderScale={stretchFor(subject.defaults.distance.maxDistance, numberSpecs.maxDistance)}
        onChange={(value) => editor.edit({ densities: { ...document.densities, [density]: value } })}
      />
      {smoothing && (
        <SmoothingLines
          value={{ method: smoothing, strength: document.smoothingStrength }}
          onChange={({ strength }) => editor.edit({ smoothingStrength: strength })}
        />
      )}
      {density !== 'none' && (
        <BudgetLine
          value={document.maxTriangles}
          onChange={(maxTriangles) => editor.edit({ maxTriangles })}
        />
      )}
    </>
  );
}

/** The content of the editor's Tessellation side pane. */
export function EditorPane({ editor, scene }: { editor: Editor; scene: Scene }): ReactElement | null {
  const subscribe = useCallback(
    (listener: () => void) => {
      const observer = editor.onChanged.add(listener);
      return () => observer.remove();
    },
    [editor],
  );
  const document = useSyncExternalStore(subscribe, () => editor.document);
  // The controls keep what was typed into them, so a refused value is cleared by mounting them again.
  const key = useSyncExternalStore(subscribe, () => editor.refusals);
  const { subject } = editor;
  if (!document || !subject) return null;

  return (
    <div data-editor-pane style={{ display: 'contents' }}>
      <Accordion>
        <AccordionSection title="Surface">
          <ModeLines key={key} editor={editor} document={document} subject={subject} />
        </AccordionSection>
        <AccordionSection title="View">
          <SwitchLine spec={splitSpec} value={document.split} onChange={(split) => editor.edit({ split })} />
          <ViewLines value={document} onChange={(changes) => editor.edit(changes)} />
        </AccordionSection>
        <AccordionSection title="Statistics">
          <SceneStatistics scene={scene} />
        </AccordionSection>
        {modes[document.mode].displaces && (
          <AccordionSection title="Displacement">
            {subject.parts.some((part) => part.map) ? (
              <DisplacementLines
                key={key}
                value={document.relief}
                sliderScale={stretchFor(subject.relief.scale, numberSpecs.scale)}
                onChange={(relief) => editor.edit({ relief })}
              />
            ) : (
              <TextPropertyLine label="Height map" value="Open or drop an image" />
            )}
          </AccordionSection>
        )}
      </Accordion>
    </div>
  );
}
