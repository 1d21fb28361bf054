import type { ReactElement } from 'react';
import type { TessellatedMesh } from '../babylon/index.ts';
import type { ChoiceSpec } from '../core/settings/specs.ts';
import { ChoiceLine, SwitchLine } from './spec-lines.tsx';

type ViewOptions = Pick<TessellatedMesh, 'debugView' | 'freezeCamera'>;

const viewSpec: ChoiceSpec<ViewOptions['debugView']> = {
  label: 'View',
  help: 'Shows the material, the generated edges over it, each patch’s factor, the vertex normals, or poke’s gradient from corner to centre.',
  options: {
    shaded: 'Shaded',
    wireframe: 'Wireframe',
    factors: 'Factor heat map',
    normals: 'Normals',
    gradient: 'Poke gradient',
  },
  default: 'shaded',
};

const freezeSpec = {
  label: 'Freeze camera',
  help: 'Keeps tessellating for the camera as it is now, so that you can fly out and see what was culled and refined.',
  default: false,
};

export function ViewLines(props: {
  value: ViewOptions;
  onChange: (changes: Partial<ViewOptions>) => void;
}): ReactElement {
  const { value, onChange } = props;
  return (
    <>
      <ChoiceLine spec={viewSpec} value={value.debugView} onChange={(debugView) => onChange({ debugView })} />
      <SwitchLine
        spec={freezeSpec}
        value={value.freezeCamera}
        onChange={(freezeCamera) => onChange({ freezeCamera })}
      />
    </>
  );
}
