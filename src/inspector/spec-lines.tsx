/** The Inspector's own controls, set up from a setting's spec. */
import {
  StringDropdownPropertyLine,
  SwitchPropertyLine,
  SyncedSliderPropertyLine,
} from '@babylonjs/inspector';
import type { ReactElement } from 'react';
import type { ChoiceSpec, NumberSpec, SwitchSpec } from '../core/settings/specs.ts';

/** What the controls for a group of settings take. */
export interface GroupProps<Value> {
  value: Value;
  onChange: (value: Value) => void;
  /** Stretches the sliders of lengths to suit the scene. */
  sliderScale?: number;
}

interface LineProps<Spec, Value> {
  spec: Spec;
  /** Left out, it is the spec's default. */
  value: Value | undefined;
  onChange: (value: Value) => void;
}

interface NumberLineProps extends LineProps<NumberSpec, number> {
  /** Stretches the slider of a length to suit the scene. */
  sliderScale?: number;
  /** It is shown after the label, since the field has room for few characters. */
  unit?: string;
}

export function NumberLine({ spec, value, onChange, sliderScale = 1, unit }: NumberLineProps): ReactElement {
  const { min, max, step } = spec.slider;
  return (
    <SyncedSliderPropertyLine
      label={unit ? `${spec.label}, ${unit}` : spec.label}
      description={spec.help}
      value={value ?? spec.default}
      min={min * sliderScale}
      max={max * sliderScale}
      step={step * sliderScale}
      unboundedInput
      // The slider multiplies by its step, which leaves values such as 3.0000000000000004.
      onChange={(next) => onChange(Number(next.toPrecision(12)))}
    />
  );
}

export function ChoiceLine<Value extends string>({
  spec,
  value,
  onChange,
}: LineProps<ChoiceSpec<Value>, Value>): ReactElement {
  return (
    <StringDropdownPropertyLine
      label={spec.label}
      description={spec.help}
      options={Object.entries<string>(spec.options).map(([value, label]) => ({ value, label }))}
      value={value ?? spec.default}
      onChange={(next) => onChange(next as Value)}
    />
  );
}

export function SwitchLine({ spec, value, onChange }: LineProps<SwitchSpec, boolean>): ReactElement {
  return (
    <SwitchPropertyLine
      label={spec.label}
      description={spec.help}
      value={value ?? spec.default}
      onChange={onChange}
    />
  );
}
