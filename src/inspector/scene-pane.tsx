/** A side pane that edits the tessellated meshes of any scene directly. */
import type { Scene } from '@babylonjs/core/scene.js';
import {
  Accordion,
  AccordionSection,
  MessageBar,
  TextInputPropertyLine,
  TextPropertyLine,
} from '@babylonjs/inspector';
import { useReducer, useState, type ReactElement } from 'react';
import type { TessellatedMesh } from '../babylon/index.ts';
import { densityModes, panelDensityModes } from '../core/settings/density-modes.ts';
import { choiceSpecs, numberSpecs, type ChoiceSpec } from '../core/settings/specs.ts';
import type { Density, Settings } from '../core/types.ts';
import { CageLines } from './cage-lines.tsx';
import {
  DensityLines,
  isDeformed,
  objectScaleOf,
  PatternLines,
  startingDensityFor,
} from './density-lines.tsx';
import {
  BudgetLine,
  DisplacementLines,
  IsolineLines,
  MaxFactorLine,
  SmoothingLines,
} from './setting-lines.tsx';
import { inPanelWords } from './refusals.ts';
import { ChoiceLine, NumberLine, Refusals, SwitchLine } from './spec-lines.tsx';
import { SceneStatistics, tessellatedMeshesOf } from './statistics-lines.tsx';
import { usePolled } from './use-polled.ts';
import { ViewLines } from './view-lines.tsx';

const densitySpec = ({ mode }: Density): ChoiceSpec<Density['mode']> => ({
  label: 'Density',
  help: `The rule that gives each edge its factor. ${densityModes[mode].help}`,
  options: Object.fromEntries(panelDensityModes.map((name) => [name, densityModes[name].label])) as Record<
    Density['mode'],
    string
  >,
  default: 'none',
});

const pokeSpec = {
  label: 'Poke',
  help: 'Makes each triangle three, around a raised centre.',
  default: false,
};

function MeshLines({ mesh }: { mesh: TessellatedMesh }): ReactElement {
  const [, refresh] = useReducer((count: number) => count + 1, 0);
  const [{ error, count }, setRefused] = useState({ error: '', count: 0 });
  const refuse = (message: string): void =>
    setRefused((last) => ({ error: inPanelWords(message), count: last.count + 1 }));
  // The application may change the mesh too.
  usePolled(() => [mesh.settings, mesh.debugView, mesh.freezeCamera]);

  const update = (changes: Partial<Settings>): void => {
    try {
      // The first change to Catmull-Clark waits for its code.
      mesh.update(changes).then(refresh, (reason: Error) => refuse(reason.message));
      setRefused({ error: '', count });
    } catch (reason) {
      refuse((reason as Error).message);
    }
    refresh();
  };

  const { settings } = mesh;
  const objectScale = objectScaleOf(mesh.sourceMesh);
  const smoothing = settings.smoothing ?? { method: 'phong', strength: 0 };
  return (
    <Refusals.Provider value={{ count, refuse }}>
      {error && <MessageBar intent="error" message={error} />}
      <ChoiceLine
        spec={densitySpec(settings.density)}
        value={settings.density.mode}
        onChange={(mode) => update({ density: startingDensityFor(mode, objectScale) })}
      />
      <DensityLines
        key={settings.density.mode}
        value={settings.density}
        maxFactor={settings.maxFactor}
        objectScale={objectScale}
        followsNode={!!mesh.densityCenter}
        onChange={(density) => update({ density })}
      />
      <PatternLines value={settings} deforms={isDeformed(mesh.sourceMesh)} onChange={update} />
      <ChoiceLine
        spec={choiceSpecs.method}
        value={smoothing.method}
        onChange={(method) =>
          update({
            smoothing: { method, strength: method === 'catmull-clark' ? 1 : (smoothing.strength ?? 1) },
          })
        }
      />
      <SmoothingLines value={smoothing} onChange={(smoothing) => update({ smoothing })} />
      <CageLines meshes={() => [mesh]} />
      {settings.displacement && (
        <>
          <NumberLine
            spec={numberSpecs.scale}
            value={settings.displacement.scale}
            onChange={(scale) => update({ displacement: { ...settings.displacement!, scale } })}
          />
          <DisplacementLines
            value={settings.displacement}
            onChange={(displacement) => update({ displacement })}
          />
        </>
      )}
      {settings.displacement && (settings.displacement.vectors ?? 'none') === 'none' && (
        <ChoiceLine
          spec={choiceSpecs.mapping}
          value={settings.displacement.mapping}
          onChange={(mapping) => update({ displacement: { ...settings.displacement!, mapping } })}
        />
      )}
      <SwitchLine
        spec={pokeSpec}
        value={!!settings.poke}
        onChange={(on) => update({ poke: on ? { length: numberSpecs.length.default } : undefined })}
      />
      {settings.poke && (
        <NumberLine
          spec={numberSpecs.length}
          value={settings.poke.length}
          onChange={(length) => update({ poke: { length } })}
        />
      )}
      {settings.isolines && (
        <IsolineLines value={settings.isolines} onChange={(isolines) => update({ isolines })} />
      )}
      <MaxFactorLine value={settings.maxFactor} onChange={(maxFactor) => update({ maxFactor })} />
      <BudgetLine value={settings.maxTriangles} onChange={(maxTriangles) => update({ maxTriangles })} />
      <ViewLines
        value={mesh}
        onChange={(changes) => {
          Object.assign(mesh, changes);
          refresh();
        }}
      />
    </Refusals.Provider>
  );
}

const MESHES_PER_PAGE = 10;

export function ScenePane({ scene }: { scene: Scene }): ReactElement {
  const meshes = usePolled(() => tessellatedMeshesOf(scene));
  const [search, setSearch] = useState('');
  const isLong = meshes.length > MESHES_PER_PAGE;
  // The accordion tells sections apart by title, and names need not be unique.
  const found = meshes
    .map((mesh, index) => ({ mesh, title: `${index + 1}. ${mesh.sourceMesh.name}` }))
    .filter(({ title }) => !isLong || title.toLowerCase().includes(search.trim().toLowerCase()));
  const listed = found.slice(0, MESHES_PER_PAGE);
  return (
    <Accordion>
      {isLong && (
        <AccordionSection title="Meshes">
          <TextInputPropertyLine
            label="Find"
            description="Lists the meshes whose number or name holds this text."
            value={search}
            onChange={setSearch}
          />
          <TextPropertyLine
            label="Listed"
            value={`${listed.length} of ${found.length.toLocaleString('en')}`}
          />
        </AccordionSection>
      )}
      {listed.map(({ mesh, title }, index) => (
        <AccordionSection key={mesh.uniqueId} title={title} collapseByDefault={index > 0}>
          <MeshLines mesh={mesh} />
        </AccordionSection>
      ))}
      <AccordionSection title="Statistics">
        <SceneStatistics scene={scene} />
      </AccordionSection>
    </Accordion>
  );
}
