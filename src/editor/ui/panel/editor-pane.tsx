import type { Scene } from '@babylonjs/core/scene.js';
import { Accordion, AccordionSection, MessageBar, TextPropertyLine } from '@babylonjs/inspector';
import { Fragment, lazy, Suspense, type ReactElement } from 'react';
import { layersSpec } from '../../../babylon/parallax/settings.ts';
import { numberSpecs, type ChoiceSpec } from '../../../core/settings/specs.ts';
import { CageLines } from '../../../inspector/cage-lines.tsx';
import { DensityLines, isDeformed } from '../../../inspector/density-lines.tsx';
import { BudgetLine, MaxFactorLine, SmoothingLines } from '../../../inspector/setting-lines.tsx';
import { ChoiceLine, NumberLine, SwitchLine } from '../../../inspector/spec-lines.tsx';
import { SceneStatistics, tessellatedMeshesOf } from '../../../inspector/statistics-lines.tsx';
import { ViewLines } from '../../../inspector/view-lines.tsx';
import {
  densityOf,
  maxFactorChange,
  maxFactorFor,
  smoothingChange,
  smoothingFor,
} from '../../../io/project/mesh-settings.ts';
import type { EditorDocument } from '../../../io/project/document.ts';
import { edit, openExample } from '../../commands.ts';
import type { Editor } from '../../editor.ts';
import { examples } from '../../state/examples.ts';
import { modeNames, modes, type ModeName } from '../../../io/project/modes.ts';
import { NEEDS_WEBGPU, obstacleIn } from '../../state/needs-webgpu.ts';
import { commonSettings, scriptedNames } from '../../state/scripted-settings.ts';
import type { SceneContent } from '../../scene/content.ts';
import { MappingLines, ParallaxNote } from './mapping-lines.tsx';
import { MaskLines } from './mask-lines.tsx';
import { ReliefLines } from './relief-lines.tsx';
import { sliderScaleFor } from './slider-scale.ts';
import { SculptLines } from './sculpt-lines.tsx';
import { SlotLines } from './slot-lines.tsx';
import { useEditorValue } from '../hooks.ts';
import { ActivityLines } from './activity-lines.tsx';
import { ParameterLines } from './parameter-lines.tsx';
import { useCenterGizmo } from './use-center-gizmo.ts';

const CreaseLines = lazy(() => import('./crease-lines.tsx'));

const OPENED = 'opened';

const modeKeys = Object.values(modes).flatMap(({ key, label }) => (key ? `${key} ${label}` : []));

const modeSpec: ChoiceSpec<ModeName> = {
  label: 'Mode',
  help: `How the surface gets its detail. Keys: ${modeKeys.sort().join(', ')}.`,
  options: Object.fromEntries(modeNames.map((name) => [name, modes[name].label])) as Record<ModeName, string>,
  default: modeNames[0],
};

const comparedSpec: ChoiceSpec<ModeName> = {
  ...modeSpec,
  label: 'Left side',
  help: 'The mode left of the divider. It keeps the settings that it last had as the main mode.',
};

const pokeTargetSpec: ChoiceSpec<EditorDocument['poke']['target']> = {
  label: 'Pokes',
  help: 'Pokes the input triangles, or those that a fixed factor cuts them into.',
  options: { input: 'Input triangles', tessellated: 'Tessellation' },
  default: 'input',
};

const splitSpec = {
  label: 'Compare',
  help: 'Splits the view, with another mode on the left. Drag the divider. Key: C.',
  default: false,
};

function exampleSpec(content: SceneContent): ChoiceSpec {
  const options = Object.fromEntries(examples.map(({ name, title }) => [name, title]));
  return {
    label: 'Example',
    help: 'Loads an example with its own settings. You can also drop a model or a height image on the page.',
    options: content.example ? options : { ...options, [OPENED]: content.title },
    default: OPENED,
  };
}

/** Marks the options that WebGL 2 cannot show. Choosing one gives the reason. */
function withWebGpuNotes<Value extends string>(
  editor: Editor,
  key: string,
  spec: ChoiceSpec<Value>,
): ChoiceSpec<Value> {
  const options = Object.entries<string>(spec.options).map(([value, label]) => [
    value,
    editor.graphics.withoutWebGpu && obstacleIn({ [key]: value }) ? label + NEEDS_WEBGPU : label,
  ]);
  return { ...spec, options: Object.fromEntries(options) };
}

const followsNode = (content?: SceneContent): boolean =>
  content?.parts.every((part) => part.densityCenter) ?? false;

function ModeLines(props: { editor: Editor; document: EditorDocument; content: SceneContent }): ReactElement {
  const { editor, document, content } = props;
  const { smoothing, parallax, pokes } = modes[document.mode];
  const density = densityOf(document, document.mode);
  const scripted = scriptedNames(content.parts);
  const scriptedDensity = commonSettings(content.parts).density?.mode;
  return (
    <>
      {scripted.length > 0 && (
        <MessageBar intent="info" message={`The script sets ${scripted.join(', ')}.`} />
      )}
      <ChoiceLine
        spec={withWebGpuNotes(editor, 'example', exampleSpec(content))}
        value={document.example}
        onChange={(name) => {
          const example = examples.find((candidate) => candidate.name === name);
          if (example) void openExample(editor, example);
        }}
      />
      <ChoiceLine
        spec={withWebGpuNotes(editor, 'mode', modeSpec)}
        value={document.mode}
        onChange={(mode) => edit(editor, { mode })}
      />
      {parallax && parallax !== 'simple' && (
        <NumberLine
          spec={layersSpec}
          value={document.parallaxLayers}
          onChange={(parallaxLayers) => edit(editor, { parallaxLayers })}
        />
      )}
      {pokes && (
        <>
          <NumberLine
            spec={numberSpecs.length}
            value={document.poke.length}
            sliderScale={Math.ceil((1.5 * content.defaults.poke.length) / numberSpecs.length.slider.max)}
            onChange={(length) => edit(editor, { poke: { ...document.poke, length } })}
          />
          <ChoiceLine
            spec={pokeTargetSpec}
            value={document.poke.target}
            onChange={(target) => edit(editor, { poke: { ...document.poke, target } })}
          />
        </>
      )}
      {(!scriptedDensity || scriptedDensity === document.densities[density].density.mode) && (
        <DensityLines
          key={density}
          followsNode={followsNode(content)}
          deforms={content.parts.some(({ mesh }) => isDeformed(mesh))}
          value={document.densities[density]}
          maxFactor={maxFactorFor(document, document.mode)}
          sliderScale={sliderScaleFor(content.defaults.distance.maxDistance, numberSpecs.maxDistance)}
          onChange={(value) => edit(editor, { densities: { ...document.densities, [density]: value } })}
        />
      )}
      {smoothing && (
        <SmoothingLines
          value={smoothingFor(document, smoothing)}
          onChange={(value) => edit(editor, smoothingChange(value))}
        />
      )}
      {smoothing === 'catmull-clark' && (
        <>
          <CageLines meshes={() => tessellatedMeshesOf(editor.viewport.scene)} />
          <Suspense>
            <CreaseLines editor={editor} document={document} />
          </Suspense>
        </>
      )}
      {density !== 'none' && (
        <>
          <MaxFactorLine
            value={maxFactorFor(document, document.mode)}
            onChange={(factor) => edit(editor, maxFactorChange(document, factor))}
          />
          <BudgetLine
            value={document.maxTriangles}
            onChange={(maxTriangles) => edit(editor, { maxTriangles })}
          />
        </>
      )}
    </>
  );
}

/** The content of the editor's Tessellation side pane. */
export function EditorPane({ editor, scene }: { editor: Editor; scene: Scene }): ReactElement | null {
  const document = useEditorValue(editor, () => editor.store.document);
  // The controls keep what was typed into them, so a refused value is cleared by mounting them again.
  const key = useEditorValue(editor, () => editor.status.failures);
  // Applying maps changes the scene's parts, some time after the document.
  useEditorValue(editor, () => editor.sync.maps?.notes);
  const { content } = editor.sync;
  useCenterGizmo(editor, document?.mode === 'local' && !followsNode(content));
  if (!document || !content) return null;

  return (
    <div data-editor-pane style={{ display: 'contents' }}>
      <Accordion>
        <AccordionSection title="Surface">
          <ModeLines key={key} editor={editor} document={document} content={content} />
        </AccordionSection>
        {content.hooks && (
          <AccordionSection title="Shader">
            <ParameterLines key={key} editor={editor} document={document} program={content.hooks} />
          </AccordionSection>
        )}
        {(editor.viewport.canPlay || !!content.animations?.length) && (
          <AccordionSection title="Motion">
            <ActivityLines editor={editor} document={document} />
          </AccordionSection>
        )}
        <AccordionSection title="Sculpt">
          <SculptLines editor={editor} document={document} />
        </AccordionSection>
        <AccordionSection title="Keep smooth">
          <MaskLines editor={editor} document={document} />
        </AccordionSection>
        <AccordionSection title="View">
          <SwitchLine spec={splitSpec} value={document.split} onChange={(split) => edit(editor, { split })} />
          {document.split && (
            <ChoiceLine
              key={key}
              spec={withWebGpuNotes(editor, 'comparedMode', comparedSpec)}
              value={document.comparedMode}
              onChange={(comparedMode) => edit(editor, { comparedMode })}
            />
          )}
          <ViewLines value={document} onChange={(changes) => edit(editor, changes)} />
        </AccordionSection>
        {modes[document.mode].displaces && (
          <AccordionSection title="Displacement">
            {content.parts.some((part) => part.map) ? (
              <Fragment key={key}>
                <ParallaxNote document={document} content={content} />
                <ReliefLines editor={editor} document={document} content={content} />
                <MappingLines editor={editor} document={document} />
              </Fragment>
            ) : (
              <TextPropertyLine label="Height map" value="Open or drop an image" />
            )}
          </AccordionSection>
        )}
        <AccordionSection title="Maps">
          <SlotLines key={key} editor={editor} document={document} />
        </AccordionSection>
        <AccordionSection title="Statistics">
          <SceneStatistics scene={scene} />
        </AccordionSection>
      </Accordion>
    </div>
  );
}
