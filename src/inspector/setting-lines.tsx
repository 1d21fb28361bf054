/** Controls for each group of settings. They hold no state, so a mesh or a document can stand behind them. */
import type { ReactElement } from 'react';
import { choiceSpecs, numberSpecs } from '../core/setting-specs.ts';
import type { Displacement, Smoothing } from '../core/types.ts';
import { ChoiceLine, NumberLine, type GroupProps } from './spec-lines.tsx';

export type DisplacementOptions = Omit<Displacement, 'map'>;

const MILLION = 1e6;
const DEGREE = Math.PI / 180;

/** Tiling along V follows that along U, for as long as the two are equal. */
function PairLines(props: {
  name: 'tiling' | 'offset';
  value: [number, number] | undefined;
  onChange: (value: [number, number]) => void;
}): ReactElement {
  const { name, onChange } = props;
  const spec = numberSpecs[name];
  const [u, v] = props.value ?? [spec.default, spec.default];
  const isLinked = name === 'tiling' && u === v;
  return (
    <>
      <NumberLine
        spec={{ ...spec, label: isLinked ? spec.label : `${spec.label} U` }}
        value={u}
        onChange={(next) => onChange([next, isLinked ? next : v])}
      />
      <NumberLine
        spec={{ ...spec, label: `${spec.label} V` }}
        value={v}
        onChange={(next) => onChange([u, next])}
      />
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
  movesVertices = true,
}: GroupProps<Value> & { movesVertices?: boolean }): ReactElement {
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
      {movesVertices && (
        <ChoiceLine
          spec={choiceSpecs.normals}
          value={value.normals}
          onChange={(normals) => change({ normals })}
        />
      )}
      <ChoiceLine spec={choiceSpecs.units} value={value.units} onChange={(units) => change({ units })} />
      <PairLines name="tiling" value={value.tiling} onChange={(tiling) => change({ tiling })} />
      <PairLines name="offset" value={value.offset} onChange={(offset) => change({ offset })} />
      <NumberLine
        spec={{ ...numberSpecs.rotation, help: 'Turns the map, in degrees.' }}
        value={Number(((value.rotation ?? 0) / DEGREE).toPrecision(10))}
        sliderScale={1 / DEGREE}
        onChange={(degrees) => change({ rotation: degrees * DEGREE })}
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
