/** Controls for a density, from its row in core/settings/density-modes.ts. */
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { ReactElement } from 'react';
import {
  centerOf,
  densityModes,
  startingDensity,
  valuesOf,
  type DensityOf,
} from '../core/settings/density-modes.ts';
import { choiceSpecs, numberSpecs, switchSpecs, type NumberSpec } from '../core/settings/specs.ts';
import type { Density, Settings } from '../core/types.ts';
import { ChoiceLine, NumberLine, SwitchLine, type GroupProps } from './spec-lines.tsx';

type PatternOptions = Pick<Settings, 'density' | 'partitioning' | 'cull' | 'coarsenBack' | 'restDensity'>;

interface DensityProps<Value> extends GroupProps<Value> {
  /** Local density's centre is tied to a node, and so cannot be set. */
  followsNode?: boolean;
  maxFactor?: number;
  /** Stretches the sliders of lengths in the mesh's own units. */
  objectScale?: number;
}

export const isDeformed = (source: Mesh): boolean => !!(source.skeleton ?? source.morphTargetManager);

/** The power of ten that is nearest to half of the mesh's size. The specs suit a mesh that is about 2 across. */
export function objectScaleOf(source: Mesh): number {
  const { extendSize } = source.getRawBoundingInfo().boundingBox;
  return 10 ** Math.round(Math.log10(Math.max(extendSize.x, extendSize.y, extendSize.z) || 1));
}

/** Where a mode starts. A length in the mesh's units suits its size, so that a large one does not swamp the budget. */
export function startingDensityFor(mode: Density['mode'], objectScale: number): Density {
  const density = startingDensity(mode);
  if (!densityModes[mode].inUnits) return density;
  const [name] = Object.keys(densityModes[mode].fields);
  return { ...density, [name]: Number((objectScale * valuesOf(density)[name]).toPrecision(12)) };
}

type Pair<Value> = [low: Value, high: Value];

const INTERVAL_GAP = 1.01;
/** Radii are smaller than the distances from which a scene is seen. */
const RADIUS_SHARE = 0.2;

/** Past this, two triangles pass any budget. */
const LONGEST_FACTOR_SLIDER = 2048;

const upTo = (spec: NumberSpec, maxFactor = spec.slider.max): NumberSpec => ({
  ...spec,
  slider: { ...spec.slider, max: Math.min(Math.max(maxFactor, spec.slider.max), LONGEST_FACTOR_SLIDER) },
});

const centerSpec = (axis: string): NumberSpec => ({
  label: `Centre ${axis}`,
  help: `The world ${axis} of the point around which patches are cut finely.`,
  default: 0,
  min: -Infinity,
  max: Infinity,
  slider: { min: -20, max: 20, step: 0.01 },
});

/** Either end pushes the other along, so that a drag never crosses them. */
function IntervalLines(props: GroupProps<Pair<number>> & { specs: Pair<NumberSpec> }): ReactElement {
  const {
    specs,
    value: [low, high],
    onChange,
    sliderScale,
  } = props;
  return (
    <>
      <NumberLine
        spec={specs[0]}
        value={low}
        sliderScale={sliderScale}
        onChange={(next) => onChange([next, Math.max(high, next * INTERVAL_GAP)])}
      />
      <NumberLine
        spec={specs[1]}
        value={high}
        sliderScale={sliderScale}
        onChange={(typed) => {
          const next = typed || specs[1].slider.step;
          onChange([Math.min(low, next / INTERVAL_GAP), next]);
        }}
      />
    </>
  );
}

function FixedLines({ value, onChange, maxFactor }: DensityProps<DensityOf<'fixed'>>): ReactElement {
  return (
    <>
      <NumberLine
        spec={upTo(numberSpecs.factor, maxFactor)}
        value={value.factor}
        onChange={(factor) =>
          // The inside follows the edges for as long as the two are equal.
          onChange({ ...value, factor, inside: value.inside === value.factor ? undefined : value.inside })
        }
      />
      <NumberLine
        spec={upTo(numberSpecs.inside, maxFactor)}
        value={[value.inside ?? value.factor].flat()[0]}
        onChange={(inside) => onChange({ ...value, inside })}
      />
    </>
  );
}

/** The numbers of a density. */
export function DensityLines(props: DensityProps<Density>): ReactElement {
  const { value, onChange, followsNode, maxFactor } = props;
  if (value.mode === 'fixed') return <FixedLines {...props} value={value} />;
  const { fields, falloff, inUnits } = densityModes[value.mode];
  const numbers = valuesOf(value);
  const center = centerOf(value);
  const sliderScale = (center ? RADIUS_SHARE : 1) * (props.sliderScale ?? 1);
  const change = (changes: object): void => onChange({ ...value, ...changes });

  const lines = Object.entries(fields).map(([name, spec]) => {
    if ('resolve' in spec || name === falloff?.far || (name === 'keepTracks' && !followsNode)) return null;
    const set = (next: number | boolean): void => change({ [name]: next });
    if (!('min' in spec))
      return <SwitchLine key={name} spec={spec} value={valuesOf<boolean>(value)[name]} onChange={set} />;
    if (name !== falloff?.near) {
      const shown = name === 'factor' ? upTo(spec, maxFactor) : spec;
      return (
        <NumberLine
          key={name}
          spec={shown}
          value={numbers[name] ?? spec.default}
          sliderScale={inUnits && props.objectScale}
          symbol={[numberSpecs.pixels, numberSpecs.errorPixels].some((it) => it === spec) ? ' px' : undefined}
          onChange={set}
        />
      );
    }
    return (
      <IntervalLines
        key={name}
        specs={[spec, fields[falloff.far] as NumberSpec]}
        value={[numbers[name], numbers[falloff.far]]}
        sliderScale={sliderScale}
        onChange={([near, far]) => change({ [name]: near, [falloff.far]: far })}
      />
    );
  });
  return (
    <>
      {lines}
      {center &&
        !followsNode &&
        [0, 2].map((axis) => (
          <NumberLine
            key={axis}
            spec={centerSpec('XYZ'[axis])}
            value={center[axis]}
            sliderScale={sliderScale}
            onChange={(next) => change({ center: center.with(axis, next) })}
          />
        ))}
    </>
  );
}

/** How a density's factors become triangles. `deforms` says that a skin or morph targets move the mesh. */
export function PatternLines({
  value,
  onChange,
  deforms,
}: GroupProps<PatternOptions> & { deforms: boolean }): ReactElement | null {
  const { density, partitioning, cull, coarsenBack, restDensity } = value;
  if (density.mode === 'none') return null;
  const change = (changes: Partial<PatternOptions>): void =>
    onChange({
      density,
      partitioning,
      cull,
      ...(coarsenBack && { coarsenBack }),
      ...(restDensity && { restDensity }),
      ...changes,
    });
  return (
    <>
      {deforms && density.mode !== 'fixed' && (
        <SwitchLine
          spec={switchSpecs.restDensity}
          value={restDensity}
          onChange={(restDensity) => change({ restDensity })}
        />
      )}
      <ChoiceLine
        spec={choiceSpecs.partitioning}
        value={partitioning ?? densityModes[density.mode].partitioning}
        onChange={(partitioning) => change({ partitioning })}
      />
      <ChoiceLine spec={choiceSpecs.cull} value={cull} onChange={(cull) => change({ cull })} />
      {cull && cull !== 'none' && (
        <SwitchLine
          spec={switchSpecs.coarsenBack}
          value={coarsenBack}
          onChange={(coarsenBack) => change({ coarsenBack })}
        />
      )}
    </>
  );
}
