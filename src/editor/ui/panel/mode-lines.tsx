/** The controls of the current mode. */
import { lazy, Suspense, type ReactElement } from 'react';
import { layersSpec } from '../../../babylon/parallax/settings.ts';
import { numberSpecs, type ChoiceSpec } from '../../../core/settings/specs.ts';
import { CageLines } from '../../../inspector/cage-lines.tsx';
import { DensityLines, isDeformed, PatternLines } from '../../../inspector/density-lines.tsx';
import { BudgetLine, MaxFactorLine, SmoothingLines } from '../../../inspector/setting-lines.tsx';
import { ChoiceLine, NumberLine } from '../../../inspector/spec-lines.tsx';
import { tessellatedMeshesOf } from '../../../inspector/statistics-lines.tsx';
import type { EditorDocument } from '../../../io/project/document.ts';
import {
  densityOf,
  maxFactorChange,
  maxFactorFor,
  smoothingChange,
  smoothingFor,
} from '../../../io/project/mesh-settings.ts';
import { modes } from '../../../io/project/modes.ts';
import { edit } from '../../commands.ts';
import type { Editor } from '../../editor.ts';
import type { SceneContent } from '../../scene/content.ts';
import { commonSettings } from '../../state/scripted-settings.ts';
import { sliderScaleFor } from './slider-scale.ts';

const CreaseLines = lazy(() => import('./crease-lines.tsx'));

const pokeTargetSpec: ChoiceSpec<EditorDocument['poke']['target']> = {
  label: 'Pokes',
  help: 'Pokes the input triangles, or those that a fixed factor cuts them into.',
  options: { input: 'Input triangles', tessellated: 'Tessellation' },
  default: 'input',
};

export interface PaneProps {
  editor: Editor;
  document: EditorDocument;
  content: SceneContent;
}

export const followsNode = (content?: SceneContent): boolean =>
  content?.parts.every((part) => part.densityCenter) ?? false;

type DensityOptions = EditorDocument['densities'][keyof EditorDocument['densities']];

/** The mode's density and its setter, unless the script sets one of another kind. */
function densityIn({
  editor,
  document,
  content,
}: PaneProps): { options: DensityOptions; set(options: DensityOptions): void } | undefined {
  const name = densityOf(document, document.mode);
  const options = document.densities[name];
  const scripted = commonSettings(content.parts).density?.mode;
  if (scripted && scripted !== options.density.mode) return undefined;
  return { options, set: (next) => edit(editor, { densities: { ...document.densities, [name]: next } }) };
}

/** What a mode is mostly tuned by. */
export function ModeLines(props: PaneProps): ReactElement {
  const { editor, document, content } = props;
  const { smoothing, parallax, pokes } = modes[document.mode];
  const density = densityIn(props);
  return (
    <>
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
      {density && (
        <DensityLines
          key={density.options.density.mode}
          followsNode={followsNode(content)}
          value={density.options.density}
          maxFactor={maxFactorFor(document, document.mode)}
          sliderScale={sliderScaleFor(content.defaults.distance.maxDistance, numberSpecs.maxDistance)}
          onChange={(next) => density.set({ ...density.options, density: next })}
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
    </>
  );
}

/** The pattern and the limits of a mode that tessellates. */
export function LimitLines(props: PaneProps): ReactElement {
  const { editor, document, content } = props;
  const density = densityIn(props);
  return (
    <>
      {density && (
        <PatternLines
          deforms={content.parts.some(({ mesh }) => isDeformed(mesh))}
          value={density.options}
          onChange={density.set}
        />
      )}
      <MaxFactorLine
        value={maxFactorFor(document, document.mode)}
        onChange={(factor) => edit(editor, maxFactorChange(document, factor))}
      />
      <BudgetLine value={document.maxTriangles} onChange={(maxTriangles) => edit(editor, { maxTriangles })} />
    </>
  );
}
