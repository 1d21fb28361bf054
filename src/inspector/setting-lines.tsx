/** Controls for each group of settings. They hold no state, so a mesh or a document can stand behind them. */
import type { ReactElement } from 'react';
import { choiceSpecs, numberSpecs, switchSpecs } from '../core/setting-specs.ts';
import type { Density, Displacement, Settings, Smoothing } from '../core/types.ts';
import { ChoiceLine, NumberLine, SwitchLine } from './spec-lines.tsx';

export type DisplacementOptions = Omit<Displacement, 'map'>;
type DensityOptions = Pick<Settings, 'density' | 'partitioning' | 'cull'>;

interface GroupProps<Value> {
  value: Value;
  onChange: (value: Value) => void;
  /** Stretches the sliders of lengths to suit the scene. */
  sliderScale?: number;
}

const DISTANCE_GAP = 1.01;
const MILLION = 1e6;

function ModeLines({ value, onChange, sliderScale }: GroupProps<Density>): ReactElement | null {
  switch (value.mode) {
    case 'fixed':
      return (
        <>
          <NumberLine
            spec={numberSpecs.factor}
            value={value.factor}
            onChange={(factor) =>
              // The inside follows the edges for as long as the two are equal.
              onChange({ ...value, factor, inside: value.inside === value.factor ? undefined : value.inside })
            }
          />
          <NumberLine
            spec={numberSpecs.inside}
            value={value.inside ?? value.factor}
            onChange={(inside) => onChange({ ...value, inside })}
          />
        </>
      );
    case 'distance':
      return (
        <>
          <NumberLine
            spec={numberSpecs.factor}
            value={value.factor}
            onChange={(factor) => onChange({ ...value, factor })}
          />
          {/* Either distance pushes the other along, so that a drag never crosses them. */}
          <NumberLine
            spec={numberSpecs.minDistance}
            value={value.minDistance}
            sliderScale={sliderScale}
            onChange={(near) =>
              onChange({
                ...value,
                minDistance: near,
                maxDistance: Math.max(value.maxDistance, near * DISTANCE_GAP),
              })
            }
          />
          <NumberLine
            spec={numberSpecs.maxDistance}
            value={value.maxDistance}
            sliderScale={sliderScale}
            onChange={(distance) => {
              const far = distance || numberSpecs.maxDistance.slider.step;
              onChange({
                ...value,
                minDistance: Math.min(value.minDistance, far / DISTANCE_GAP),
                maxDistance: far,
              });
            }}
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
    default:
      return null;
  }
}

export function DensityLines({
  value,
  onChange,
  sliderScale,
}: GroupProps<DensityOptions>): ReactElement | null {
  const { density, partitioning, cull } = value;
  if (density.mode === 'none') return null;
  const change = (changes: Partial<DensityOptions>): void =>
    onChange({ density, partitioning, cull, ...changes });
  return (
    <>
      <ModeLines
        key={density.mode}
        value={density}
        sliderScale={sliderScale}
        onChange={(density) => change({ density })}
      />
      <ChoiceLine
        spec={choiceSpecs.partitioning}
        value={partitioning ?? (density.mode === 'fixed' ? 'integer' : undefined)}
        onChange={(partitioning) => change({ partitioning })}
      />
      <ChoiceLine spec={choiceSpecs.cull} value={cull} onChange={(cull) => change({ cull })} />
    </>
  );
}

export function SmoothingLines({ value, onChange }: GroupProps<Smoothing>): ReactElement {
  return (
    <NumberLine
      spec={numberSpecs.strength}
      value={value.strength}
      onChange={(strength) => onChange({ ...value, strength })}
    />
  );
}

export function DisplacementLines<Value extends DisplacementOptions>({
  value,
  onChange,
  sliderScale,
}: GroupProps<Value>): ReactElement {
  const change = (changes: Partial<DisplacementOptions>): void => onChange({ ...value, ...changes });
  return (
    <>
      <NumberLine
        spec={numberSpecs.scale}
        value={value.scale}
        sliderScale={sliderScale}
        onChange={(scale) => change({ scale })}
      />
      <NumberLine
        spec={numberSpecs.midLevel}
        value={value.midLevel}
        onChange={(midLevel) => change({ midLevel })}
      />
      <ChoiceLine
        spec={choiceSpecs.normals}
        value={value.normals}
        onChange={(normals) => change({ normals })}
      />
      <ChoiceLine spec={choiceSpecs.wrap} value={value.wrap} onChange={(wrap) => change({ wrap })} />
    </>
  );
}

export function BudgetLine(props: {
  value: number | undefined;
  onChange: (triangles: number) => void;
}): ReactElement {
  // Seven digits do not fit the field.
  const spec = numberSpecs.maxTriangles;
  return (
    <NumberLine
      spec={{ ...spec, label: `${spec.label}, millions` }}
      value={(props.value ?? spec.default) / MILLION}
      sliderScale={1 / MILLION}
      onChange={(millions) => props.onChange(Math.round(millions * MILLION))}
    />
  );
}
