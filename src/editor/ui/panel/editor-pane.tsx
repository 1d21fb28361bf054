import type { Scene } from '@babylonjs/core/scene.js';
import { MessageBar, TextPropertyLine } from '@babylonjs/inspector';
import { Caption1, tokens } from '@fluentui/react-components';
import type { ReactElement } from 'react';
import type { ChoiceSpec } from '../../../core/settings/specs.ts';
import { ChoiceLine, Refusals } from '../../../inspector/spec-lines.tsx';
import { SceneStatistics } from '../../../inspector/statistics-lines.tsx';
import { ViewLines } from '../../../inspector/view-lines.tsx';
import { densityOf } from '../../../io/project/mesh-settings.ts';
import { modeNames, modes, type ModeName } from '../../../io/project/modes.ts';
import { edit, openExample } from '../../commands.ts';
import type { Editor } from '../../editor.ts';
import { examples } from '../../state/examples.ts';
import { NEEDS_WEBGPU, obstacleIn } from '../../state/needs-webgpu.ts';
import { shownHooks } from '../../scene/content.ts';
import { unshownNames } from '../../state/script-values.ts';
import { scriptedNames } from '../../state/scripted-settings.ts';
import { useEditorValue } from '../hooks.ts';
import { ActivityLines } from './activity-lines.tsx';
import { FRAME_RATE_HELP, useFrameRate } from './frame-rate.ts';
import { MappingLines, ParallaxNote } from './mapping-lines.tsx';
import { MaskLines } from './mask-lines.tsx';
import { followsNode, LimitLines, ModeLines, type PaneProps } from './mode-lines.tsx';
import { ModePicker, modeSummaries } from './mode-picker.tsx';
import { PaneFrame } from './pane-frame.tsx';
import { PickLines } from './pick-lines.tsx';
import { ParameterLines } from './parameter-lines.tsx';
import { HeightLine, ReliefLines } from './relief-lines.tsx';
import { SculptLines } from './sculpt-lines.tsx';
import { Section } from './section.tsx';
import { SlotLines } from './slot-lines.tsx';
import { useCenterGizmo } from './use-center-gizmo.ts';

const OPENED = 'opened';

const comparedSpec: ChoiceSpec<ModeName> = {
  label: 'Left side',
  help: 'The mode left of the divider. It keeps the settings that it last had as the main mode.',
  options: Object.fromEntries(modeNames.map((name) => [name, modes[name].label])) as Record<ModeName, string>,
  default: modeNames[0],
};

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

function ExampleLine({ editor, document, content }: PaneProps): ReactElement {
  const options = Object.fromEntries(examples.map(({ name, title }) => [name, title]));
  const spec = {
    label: 'Example',
    help: 'Loads an example with its own settings. You can also drop a model or a height image on the page.',
    options: content.example ? options : { ...options, [OPENED]: content.title },
    default: OPENED,
  };
  return (
    <ChoiceLine
      spec={withWebGpuNotes(editor, 'example', spec)}
      value={document.example}
      onChange={(name) => {
        const example = examples.find((candidate) => candidate.name === name);
        if (example) void openExample(editor, example);
      }}
    />
  );
}

function FrameRateLine({ editor }: { editor: Editor }): ReactElement {
  return <TextPropertyLine label="Frame rate" description={FRAME_RATE_HELP} value={useFrameRate(editor)} />;
}

const showsHeights = ({ document, content }: PaneProps): boolean =>
  modes[document.mode].displaces && content.parts.some((part) => part.map);

/** The modes, and under them what the current one is mostly tuned by. No note is ever folded away. */
function CurrentMode(props: PaneProps): ReactElement {
  const { editor, document, content } = props;
  const scripted = [...scriptedNames(content.parts), ...unshownNames(document, content.parts)];
  return (
    <>
      <ModePicker editor={editor} mode={document.mode} />
      <div style={{ paddingBottom: 12 }}>
        <Caption1 as="p" block style={{ margin: '10px 0 4px', color: tokens.colorNeutralForeground3 }}>
          {modeSummaries[document.mode]}
        </Caption1>
        {scripted.length > 0 && (
          <MessageBar intent="info" message={`The script sets ${scripted.join(', ')}.`} />
        )}
        <ParallaxNote document={document} content={content} />
        {showsHeights(props) &&
          editor.sync.maps?.notes.map((note) => <MessageBar key={note} intent="warning" message={note} />)}
        <ModeLines {...props} />
        {showsHeights(props) && <HeightLine {...props} />}
        {document.split && (
          <ChoiceLine
            spec={withWebGpuNotes(editor, 'comparedMode', comparedSpec)}
            value={document.comparedMode}
            onChange={(comparedMode) => edit(editor, { comparedMode })}
          />
        )}
      </div>
    </>
  );
}

/** What acts on the tessellated meshes in any mode. */
function SurfaceSections(props: PaneProps): ReactElement {
  const { editor, document, content } = props;
  const hooks = shownHooks(content);
  return (
    <>
      {hooks && (
        <Section title="Shader" inUse>
          <ParameterLines editor={editor} document={document} program={hooks} />
        </Section>
      )}
      {densityOf(document, document.mode) !== 'none' && (
        <Section title="Pattern and budget">
          <LimitLines {...props} />
        </Section>
      )}
      {modes[document.mode].displaces && (
        <Section title="Displacement">
          {showsHeights(props) ? (
            <>
              <ReliefLines {...props} />
              <MappingLines editor={editor} document={document} />
            </>
          ) : (
            <TextPropertyLine label="Height map" value="Open or drop an image" />
          )}
        </Section>
      )}
      <Section title="Model and maps" inUse={editor.assets.images.names.length > 0}>
        <ExampleLine {...props} />
        <SlotLines editor={editor} document={document} />
      </Section>
      <Section title="Sculpt and mask" inUse={document.example === 'sculpt'}>
        <SculptLines editor={editor} document={document} />
        <MaskLines editor={editor} document={document} />
      </Section>
      <Section title="View">
        <ViewLines value={document} onChange={(changes) => edit(editor, changes)} />
      </Section>
    </>
  );
}

/** The content of the editor's Tessellation side pane. */
export function EditorPane({ editor, scene }: { editor: Editor; scene: Scene }): ReactElement | null {
  const { status, sync, viewport } = editor;
  const document = useEditorValue(editor, () => editor.store.document);
  const count = useEditorValue(editor, () => status.failures);
  // Applying maps changes the scene's parts, some time after the document.
  useEditorValue(editor, () => sync.maps?.notes);
  const content = useEditorValue(editor, () => sync.content);
  const hasParts = useEditorValue(editor, () => !!sync.content?.parts.length);
  useCenterGizmo(editor, document?.mode === 'local' && !followsNode(content));
  if (!document || !content) return null;

  const props = { editor, document, content };
  return (
    <Refusals value={{ count, refuse: (message) => status.fail(message) }}>
      <PaneFrame subject={hasParts ? editor.store.project : undefined}>
        {hasParts && <CurrentMode {...props} />}
        {(!hasParts || (!content.stage && document.code.script !== undefined) || document.picked) && (
          <Section title="Tessellate a mesh" inUse={!hasParts || !!document.picked}>
            <PickLines editor={editor} picked={document.picked} />
          </Section>
        )}
        {(viewport.canPlay || !!content.animations?.length) && (
          <Section title="Motion" inUse>
            <ActivityLines editor={editor} document={document} />
          </Section>
        )}
        {hasParts && <SurfaceSections {...props} />}
        <Section title="Statistics">
          <FrameRateLine editor={editor} />
          <SceneStatistics scene={scene} />
        </Section>
      </PaneFrame>
    </Refusals>
  );
}
