/** Controls for each rule of density. */
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { ReactElement } from 'react';
import { choiceSpecs, numberSpecs, switchSpecs, type NumberSpec } from '../core/settings/specs.ts';
import type { Density, Settings } from '../core/types.ts';
import { ChoiceLine, NumberLine, SwitchLine, type GroupProps } from './spec-lines.tsx';

type DensityOptions = Pick<Settings, 'density' | 'partitioning' | 'cull' | 'restDensity'>;

interface DensityProps<Value> extends GroupProps<Value> {
  /** Local density's centre is tied to a node, and so cannot be set. */
  followsNode?: boolean;
  /** A skin or morph targets move the mesh. */
  deforms?: boolean;
  maxFactor?: number;
}

export const isDeformed = (source: Mesh): boolean => !!(source.skeleton ?? source.morphTargetManager);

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

function LocalLines(props: DensityProps<Extract<Density, { mode: 'local' }>>): ReactElement {
  const { value, onChange, followsNode } = props;
  const sliderScale = RADIUS_SHARE * (props.sliderScale ?? 1);
  const [x, y, z] = value.center;
  return (
    <>
      <NumberLine
        spec={upTo(numberSpecs.factor, props.maxFactor)}
        value={value.factor}
        onChange={(factor) => onChange({ ...value, factor })}
      />
      <IntervalLines
        specs={[numberSpecs.innerRadius, numberSpecs.outerRadius]}
        value={[value.innerRadius, value.outerRadius]}
        sliderScale={sliderScale}
        onChange={([innerRadius, outerRadius]) => onChange({ ...value, innerRadius, outerRadius })}
      />
      {followsNode && (
        <SwitchLine
          spec={switchSpecs.keepTracks}
          value={value.keepTracks}
          onChange={(keepTracks) => onChange({ ...value, keepTracks })}
        />
      )}
      {!followsNode && (
        <>
          <NumberLine
            spec={centerSpec('X')}
            value={x}
            sliderScale={sliderScale}
            onChange={(x) => onChange({ ...value, center: [x, y, z] })}
          />
          <NumberLine
            spec={centerSpec('Z')}
            value={z}
            sliderScale={sliderScale}
            onChange={(z) => onChange({ ...value, center: [x, y, z] })}
          />
        </>
      )}
    </>
  );
}

function ModeLines(props: DensityProps<Density>): ReactElement | null {
  const { value, onChange, sliderScale } = props;
  switch (value.mode) {
    case 'fixed':
      return (
        <>
          <NumberLine
            spec={upTo(numberSpecs.factor, props.maxFactor)}
            value={value.factor}
            onChange={(factor) =>
              // The inside follows the edges for as long as the two are equal.
              onChange({ ...value, factor, inside: value.inside === value.factor ? undefined : value.inside })
            }
          />
          <NumberLine
            spec={upTo(numberSpecs.inside, props.maxFactor)}
            value={[value.inside ?? value.factor].flat()[0]}
            onChange={(inside) => onChange({ ...value, inside })}
          />
        </>
      );
    case 'distance':
      return (
        <>
          <NumberLine
            spec={upTo(numberSpecs.factor, props.maxFactor)}
            value={value.factor}
            onChange={(factor) => onChange({ ...value, factor })}
          />
          <IntervalLines
            specs={[numberSpecs.minDistance, numberSpecs.maxDistance]}
            value={[value.minDistance, value.maxDistance]}
            sliderScale={sliderScale}
            onChange={([minDistance, maxDistance]) => onChange({ ...value, minDistance, maxDistance })}
          />
        </>
      );
    case 'edge':
      return (
        <>
          <NumberLine
            spec={numberSpecs.pixels}
            value={value.pixels}
            onChange={(pixels) => onChange({ ...value, pixels })}
          />
          <SwitchLine
            spec={switchSpecs.ignoreLens}
            value={value.ignoreLens}
            onChange={(ignoreLens) => onChange({ ...value, ignoreLens })}
          />
        </>
      );
    case 'adaptive':
      return (
        <NumberLine
          spec={numberSpecs.errorPixels}
          value={value.errorPixels}
          onChange={(errorPixels) => onChange({ ...value, errorPixels })}
        />
      );
    case 'local':
      return <LocalLines {...props} value={value} />;
    default:
      return null;
  }
}

export function DensityLines({
  value,
  onChange,
  sliderScale,
  followsNode,
  deforms,
  maxFactor,
}: DensityProps<DensityOptions>): ReactElement | null {
  const { density, partitioning, cull, restDensity } = value;
  if (density.mode === 'none') return null;
  const change = (changes: Partial<DensityOptions>): void =>
    onChange({ density, partitioning, cull, ...(restDensity && { restDensity }), ...changes });
  return (
    <>
      <ModeLines
        key={density.mode}
        value={density}
        followsNode={followsNode}
        maxFactor={maxFactor}
        sliderScale={sliderScale}
        onChange={(density) => change({ density })}
      />
      {deforms && density.mode !== 'fixed' && (
        <SwitchLine
          spec={switchSpecs.restDensity}
          value={restDensity}
          onChange={(restDensity) => change({ restDensity })}
        />
      )}
      <ChoiceLine
        spec={choiceSpecs.partitioning}
        value={partitioning ?? (density.mode === 'fixed' ? 'integer' : undefined)}
        onChange={(partitioning) => change({ partitioning })}
      />
      <ChoiceLine spec={choiceSpecs.cull} value={cull} onChange={(cull) => change({ cull })} />
    </>
  );
}
