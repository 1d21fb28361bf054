/** Controls for each group of settings. They hold no state, so a mesh or a document can stand behind them. */
import type { ReactElement } from 'react';
import { choiceSpecs, numberSpecs, switchSpecs } from '../core/settings/specs.ts';
import type { Displacement, Isolines, Smoothing, Wrap } from '../core/types.ts';
import { MILLION } from './refusals.ts';
import { ChoiceLine, NumberLine, SwitchLine, type GroupProps } from './spec-lines.tsx';

export type DisplacementOptions = Omit<Displacement, 'map'>;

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

/** Wrapping along V follows that along U, for as long as the two are equal. */
function WrapLines({ value, onChange }: GroupProps<Displacement['wrap']>): ReactElement {
  const spec = choiceSpecs.wrap;
  const [u = 'automatic', v = 'automatic'] = Array.isArray(value) ? value : [value, value];
  const change = (u: Wrap, v: Wrap): void => onChange(u === v ? u : [u, v]);
  return (
    <>
      <ChoiceLine<Wrap | 'automatic'>
        spec={{
          ...spec,
          label: u === v ? spec.label : `${spec.label} U`,
          options: { automatic: 'Automatic', ...spec.options },
        }}
        value={u}
        onChange={(next) =>
          next === 'automatic' ? onChange(undefined) : change(next, u === v ? next : (v as Wrap))
        }
      />
      {u !== 'automatic' && (
        <ChoiceLine
          spec={{ ...spec, label: `${spec.label} V` }}
          value={v as Wrap}
          onChange={(next) => change(u, next)}
        />
      )}
    </>
  );
}

export function SmoothingLines({ value, onChange }: GroupProps<Smoothing>): ReactElement {
  const angleSpec = numberSpecs.creaseAngle;
  return (
    <>
      <NumberLine
        spec={numberSpecs.strength}
        value={value.strength ?? 1}
        onChange={(strength) => onChange({ ...value, strength })}
      />
      {value.method === 'catmull-clark' && (
        <>
          <ChoiceLine
            spec={choiceSpecs.boundary}
            value={value.boundary}
            onChange={(boundary) => onChange({ ...value, boundary })}
          />
          <NumberLine
            spec={{
              ...angleSpec,
              help: `${angleSpec.help} At 180° no edge does.`,
              max: 180,
              slider: { min: 0, max: 180, step: 1 },
            }}
            symbol="°"
            value={Number(((value.creaseAngle ?? angleSpec.default) / DEGREE).toPrecision(10))}
            onChange={(degrees) => onChange({ ...value, creaseAngle: degrees * DEGREE })}
          />
        </>
      )}
    </>
  );
}

/** All of a displacement's options but its height. */
export function DisplacementLines<Value extends DisplacementOptions>({
  value,
  onChange,
  movesVertices = true,
}: GroupProps<Value> & { movesVertices?: boolean }): ReactElement {
  const change = (changes: Partial<DisplacementOptions>): void => onChange({ ...value, ...changes });
  return (
    <>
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
      {movesVertices && (
        <SwitchLine
          spec={switchSpecs.prefilter}
          value={value.prefilter}
          onChange={(prefilter) => change({ prefilter })}
        />
      )}
      <ChoiceLine spec={choiceSpecs.units} value={value.units} onChange={(units) => change({ units })} />
      <PairLines name="tiling" value={value.tiling} onChange={(tiling) => change({ tiling })} />
      <PairLines name="offset" value={value.offset} onChange={(offset) => change({ offset })} />
      <NumberLine
        spec={numberSpecs.rotation}
        symbol="°"
        value={Number(((value.rotation ?? 0) / DEGREE).toPrecision(10))}
        sliderScale={1 / DEGREE}
        onChange={(degrees) => change({ rotation: degrees * DEGREE })}
      />
      <WrapLines value={value.wrap} onChange={(wrap) => change({ wrap })} />
    </>
  );
}

export function IsolineLines({ value, onChange, sliderScale }: GroupProps<Isolines>): ReactElement {
  const change = (changes: Partial<Isolines>): void => onChange({ ...value, ...changes });
  return (
    <>
      <NumberLine spec={numberSpecs.detail} value={value.detail} onChange={(detail) => change({ detail })} />
      <NumberLine
        spec={numberSpecs.strandLength}
        value={value.length}
        sliderScale={sliderScale}
        onChange={(length) => change({ length })}
      />
      <NumberLine
        spec={numberSpecs.variation}
        value={value.variation}
        onChange={(variation) => change({ variation })}
      />
    </>
  );
}

/** The slider would be of no use over so wide a range. */
export function MaxFactorLine(props: {
  value: number | undefined;
  onChange: (factor: number) => void;
}): ReactElement {
  const { label, help, default: least, max } = numberSpecs.maxFactor;
  const value = props.value ?? least;
  const factors = [value, least, 256, 1024, 4096, 16_384, max];
  const options = Object.fromEntries(factors.map((factor) => [factor, factor.toLocaleString('en')]));
  return (
    <ChoiceLine
      spec={{ label, help, options, default: String(least) }}
      value={String(value)}
      onChange={(factor) => props.onChange(Number(factor))}
    />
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
      spec={{ ...spec, min: spec.min / MILLION }}
      unit="millions"
      value={(props.value ?? spec.default) / MILLION}
      sliderScale={1 / MILLION}
      onChange={(millions) => props.onChange(Math.round(millions * MILLION))}
    />
  );
}
