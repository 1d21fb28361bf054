/** The Inspector's own controls, set up from a setting's spec. */
import { PropertyLine, StringDropdownPropertyLine, SwitchPropertyLine } from '@babylonjs/inspector';
import {
  createContext,
  useContext,
  useState,
  type CSSProperties,
  type KeyboardEvent,
  type ReactElement,
  type ReactNode,
} from 'react';
import type { ChoiceSpec, NumberSpec, SwitchSpec } from '../core/settings/specs.ts';
import { rangeProblem } from './refusals.ts';

/** How a pane hears of a number that is out of range. `count` rises whenever any value is refused. */
export const Refusals = createContext<{ count: number; refuse(message: string): void } | undefined>(
  undefined,
);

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
  /** A unit that is short enough for the field. */
  symbol?: '°' | ' px' | ' s';
}

const FIELD: CSSProperties = {
  boxSizing: 'border-box',
  width: 84,
  padding: '3px 8px',
  border: '1px solid var(--colorNeutralStroke1)',
  borderRadius: 'var(--borderRadiusMedium)',
  outlineOffset: -1,
  background: 'var(--colorNeutralBackground1)',
  color: 'inherit',
  font: 'inherit',
  textAlign: 'right',
};

/** Multiplying by a step leaves values such as 3.0000000000000004. */
const tidy = (value: number): number => Number(value.toPrecision(12));

/** Gives the Inspector's controls the names that they lack. */
function Line({ label, children }: { label: string; children: ReactNode }): ReactElement {
  const name = (line: HTMLElement | null): void =>
    line?.querySelectorAll('input, [role=combobox]').forEach((control) => (control.ariaLabel = label));
  return (
    <div ref={name} data-line={label}>
      {children}
    </div>
  );
}

/** A field for any value in the spec's range, above a slider as wide as the pane for the usual ones. */
export function NumberLine(props: NumberLineProps): ReactElement {
  const { spec, value = spec.default, onChange, sliderScale = 1, unit, symbol = '' } = props;
  const [min, max, step] = [spec.slider.min, spec.slider.max, spec.slider.step].map((at) =>
    tidy(at * sliderScale),
  );
  const label = unit ? `${spec.label}, ${unit}` : spec.label;
  const refusals = useContext(Refusals)!;
  const [typed, setTyped] = useState<string>();
  const change = (next: number): void => {
    const problem = rangeProblem(spec, next, unit ? ` ${unit.replace('millions', 'million')}` : symbol);
    if (problem) refusals.refuse(problem);
    else if (next !== value) onChange(next);
  };
  const commit = (): void => {
    setTyped(undefined);
    if (typed !== undefined) change(Number(typed.replace(symbol.trim(), '').trim() || NaN));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const steps = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (event.key === 'Enter') commit();
    if (steps || event.key === 'Escape') setTyped(undefined);
    if (!steps) return;
    event.preventDefault();
    change(Math.min(Math.max(tidy((Math.round(value / step) + steps) * step), spec.min), spec.max));
  };
  const share = Math.min(Math.max((value - min) / (max - min), 0), 1);
  return (
    <Line label={label}>
      <PropertyLine label={label} description={spec.help}>
        <input
          style={FIELD}
          // A phone's keypad for decimals has no minus.
          inputMode={spec.min < 0 ? 'text' : 'decimal'}
          value={typed ?? Number(value.toPrecision(6)) + symbol}
          onChange={({ target }) => setTyped(target.value)}
          onBlur={commit}
          onKeyDown={onKeyDown}
        />
      </PropertyLine>
      <input
        type="range"
        style={{ display: 'block', width: '100%', margin: 0, '--share': share } as CSSProperties}
        {...{ min, max, step, value }}
        onChange={({ target }) => change(tidy(target.valueAsNumber))}
      />
    </Line>
  );
}

export function ChoiceLine<Value extends string>({
  spec,
  value,
  onChange,
}: LineProps<ChoiceSpec<Value>, Value>): ReactElement {
  return (
    <Line label={spec.label}>
      <StringDropdownPropertyLine
        // It keeps what was chosen, so a refused value is cleared by mounting it again.
        key={useContext(Refusals)!.count}
        label={spec.label}
        description={spec.help}
        options={Object.entries<string>(spec.options).map(([value, label]) => ({ value, label }))}
        value={value ?? spec.default}
        onChange={(next) => onChange(next as Value)}
      />
    </Line>
  );
}

export function SwitchLine({ spec, value, onChange }: LineProps<SwitchSpec, boolean>): ReactElement {
  return (
    <Line label={spec.label}>
      <SwitchPropertyLine
        key={useContext(Refusals)!.count}
        label={spec.label}
        description={spec.help}
        value={value ?? spec.default}
        onChange={onChange}
      />
    </Line>
  );
}
