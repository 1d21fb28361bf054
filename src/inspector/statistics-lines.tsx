import type { Scene } from '@babylonjs/core/scene.js';
import { TextPropertyLine } from '@babylonjs/inspector';
import type { ReactElement } from 'react';
import { factorColors } from '../babylon/debug/views.ts';
import { TessellatedMesh } from '../babylon/index.ts';
import { isShown } from '../babylon/mesh/lookup.ts';
import type { Stats } from '../core/types.ts';
import { totalStatistics } from './total-statistics.ts';
import { usePolled } from './use-polled.ts';

const BAR_HEIGHT = 36;

const count = (value: number): string => value.toLocaleString('en');
const decimal = (value: number): string => value.toLocaleString('en', { maximumFractionDigits: 1 });
const mebibytes = (bytes: number): string => `${decimal(bytes / 2 ** 20)} MiB`;

function budgetUse({ triangles, lines = 0, budget }: Stats): string {
  const use = `${decimal((100 * (triangles + lines)) / budget.triangles)}% of ${count(budget.triangles)}`;
  return budget.loweredByDevice ? `${use} (device limit)` : use;
}

function Histogram({ bins }: { bins: number[] }): ReactElement {
  const tallest = Math.max(...bins, 1);
  return (
    <div
      role="img"
      aria-label={`Patches by factor: ${bins.map((patches, bin) => `${patches} up to ${2 ** bin}`).join(', ')}`}
      style={{ display: 'flex', alignItems: 'end', gap: 3, height: BAR_HEIGHT + 44, fontSize: 11 }}
    >
      {bins.map((patches, bin) => (
        <div key={bin} style={{ flex: 1, textAlign: 'center' }}>
          {patches > 0 && count(patches)}
          <div style={{ height: 1 + (BAR_HEIGHT * patches) / tallest, background: factorColors[bin] }} />
          {bin === 0 ? '1' : `≤${2 ** bin}`}
        </div>
      ))}
    </div>
  );
}

function StatisticsLines({ stats }: { stats: Stats }): ReactElement {
  const { patches, split, lines, instances, factors, budget, memory, gpuMilliseconds } = stats;
  return (
    <>
      <TextPropertyLine label="Triangles" description="Generated and drawn." value={count(stats.triangles)} />
      {instances && (
        <>
          <TextPropertyLine
            label="Instances"
            description="The copies of meshes that have instances, thin instances or clones. The vertices, patches and factors below count only the copy of each that looks largest."
            value={`${count(instances.visible)} visible of ${count(instances.count)}`}
          />
          <TextPropertyLine
            label="Their triangles"
            description="The part of the triangles that the visible instances draw."
            value={count(instances.triangles)}
          />
        </>
      )}
      {lines !== undefined && (
        <TextPropertyLine label="Line segments" description="Of isolines." value={count(lines)} />
      )}
      <TextPropertyLine label="Vertices" description="Generated." value={count(stats.vertices)} />
      <TextPropertyLine
        label="Patches"
        description="Input triangles inside and outside the view. With culling off, all count as visible."
        value={`${count(patches.visible)} visible, ${count(patches.culled)} culled`}
      />
      {split && (
        <TextPropertyLine
          label="Split"
          description="Large patches are split into pieces. The lines around this one count the pieces."
          value={`${count(split.inputPatches)} into ${count(patches.total)}${split.exhausted ? ' (budget)' : ''}`}
        />
      )}
      <TextPropertyLine
        label="Factors"
        description="The range of edge and inside factors. The chart counts patches by their inside factor."
        value={`${decimal(factors.min)} to ${decimal(factors.max)}`}
      />
      <Histogram bins={factors.histogram} />
      <TextPropertyLine
        label="Budget use"
        description="Of all meshes' budgets together."
        value={budgetUse(stats)}
      />
      {budget.factorScale < 1 && !budget.growing && (
        <TextPropertyLine
          label="Factors lowered"
          description="The budget binds, so all factors are scaled down."
          value={`to ${decimal(100 * budget.factorScale)}%`}
        />
      )}
      <TextPropertyLine
        label="Memory"
        description={`On the GPU. The buffers have room for ${count(memory.triangleCapacity)} triangles.`}
        value={`${mebibytes(memory.bufferBytes)} + ${mebibytes(memory.mapBytes)} map`}
      />
      {gpuMilliseconds !== undefined && (
        <TextPropertyLine
          label="GPU time"
          description="Of the last tessellation, without drawing. Browsers round it, Chrome to 0.1 ms."
          value={`${gpuMilliseconds.toFixed(2)} ms`}
        />
      )}
    </>
  );
}

export function MeshStatistics({ meshes }: { meshes: () => TessellatedMesh[] }): ReactElement {
  const isCounted = usePolled(() =>
    meshes().map((mesh) => mesh.statistics && isShown(mesh) && mesh.statistics),
  ).some((statistics) => statistics !== undefined);
  const stats = totalStatistics(meshes());
  if (stats) return <StatisticsLines stats={stats} />;
  return <TextPropertyLine label="Triangles" value={isCounted ? '0' : 'None yet'} />;
}

export const tessellatedMeshesOf = (scene: Scene): TessellatedMesh[] =>
  scene.meshes.filter((mesh): mesh is TessellatedMesh => mesh instanceof TessellatedMesh);

/** The totals of the tessellated meshes that a scene shows. */
export function SceneStatistics({ scene }: { scene: Scene }): ReactElement {
  return <MeshStatistics meshes={() => tessellatedMeshesOf(scene)} />;
}
