/** What the sculpting brush and the mask's tools share in the panel. */
import { useCallback, useSyncExternalStore, type ReactElement } from 'react';
import type { NumberSpec } from '../../../core/settings/specs.ts';
import { NumberLine } from '../../../inspector/spec-lines.tsx';
import type { Editor } from '../../editor.ts';
import { brushInputOf, type Brush } from '../brush-input.ts';

const numberSpecs = {
  radius: {
    label: 'Brush radius',
    help: 'In pixels on screen.',
    default: 40,
    min: 2,
    max: 400,
    slider: { min: 4, max: 200, step: 1 },
  },
  strength: {
    label: 'Brush strength',
    help: 'How much one stroke does.',
    default: 0.5,
    min: 0,
    max: 1,
    slider: { min: 0, max: 1, step: 0.01 },
  },
  angle: {
    label: 'Fill angle',
    help: 'In degrees. A fill spreads across edges that fold by no more than this. At 0 it takes one flat face.',
    default: 20,
    min: 0,
    max: 180,
    slider: { min: 0, max: 90, step: 1 },
  },
} satisfies Record<string, NumberSpec>;

const symbols = { radius: ' px', strength: undefined, angle: '°' } as const;

export function useBrush(editor: Editor): [Brush, (changes: Partial<Brush>) => void] {
  const input = brushInputOf(editor);
  const subscribe = useCallback(
    (listener: () => void) => {
      const observer = input.onChanged.add(listener);
      return () => observer.remove();
    },
    [input],
  );
  return [useSyncExternalStore(subscribe, () => input.brush), (changes) => input.set(changes)];
}

export function BrushNumberLine({
  editor,
  name,
}: {
  editor: Editor;
  name: keyof typeof numberSpecs;
}): ReactElement {
  const [brush, setBrush] = useBrush(editor);
  return (
    <NumberLine
      spec={numberSpecs[name]}
      symbol={symbols[name]}
      value={brush[name]}
      onChange={(value) => setBrush({ [name]: value })}
    />
  );
}
