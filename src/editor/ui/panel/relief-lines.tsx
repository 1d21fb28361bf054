import type { ReactElement } from 'react';
import { numberSpecs, type NumberSpec } from '../../../core/settings/specs.ts';
import { DisplacementLines } from '../../../inspector/setting-lines.tsx';
import { NumberLine } from '../../../inspector/spec-lines.tsx';
import { edit } from '../../commands.ts';
import type { SceneContent } from '../../scene/content.ts';
import { unitNameOf, unitsPerWorld } from '../../scene/file-space.ts';
import { displacementOptionsFor } from '../../../io/project/mesh-settings.ts';
import { modes } from '../../../io/project/modes.ts';
import { pictureWidth } from '../../scene/maps/picture-width.ts';
import type { PaneProps } from './mode-lines.tsx';
import { sliderScaleFor } from './slider-scale.ts';

const tileSizeSpec: NumberSpec = {
  label: 'Tile size',
  help: 'How wide the picture is on the model. Around an axis, it becomes the nearest size that closes the seam.',
  default: 1,
  min: 0,
  max: Infinity,
  slider: { min: 0.01, max: 1, step: 0.001 },
};

/** The document has lengths in the editor's world, and the panel shows them in the model's unit. */
function unitOf(content: SceneContent): { unit?: string; perWorld: number } {
  const unit = unitNameOf(content);
  return { unit, perWorld: unit ? unitsPerWorld(content) : 1 };
}

export function HeightLine({ editor, document, content }: PaneProps): ReactElement {
  const { unit, perWorld } = unitOf(content);
  return (
    <NumberLine
      spec={numberSpecs.scale}
      value={perWorld * displacementOptionsFor(document, document.mode).scale}
      unit={unit}
      sliderScale={sliderScaleFor(content.displacement.scale * perWorld, numberSpecs.scale)}
      onChange={(scale) => edit(editor, { relief: { ...document.relief, scale: scale / perWorld } })}
    />
  );
}

/** The displacement's other options. */
export function ReliefLines({ editor, document, content }: PaneProps): ReactElement {
  const { relief, mode } = document;
  const { unit, perWorld } = unitOf(content);
  const shown = displacementOptionsFor(document, mode);
  const [u, v] = relief.tiling ?? [1, 1];
  const { mapping } = document.maps;
  const projected = content.parts.find(
    ({ map, triplanarTile }) => map && (triplanarTile ?? mapping !== 'uv'),
  );
  const width = perWorld * ((projected && pictureWidth(projected)) ?? NaN);
  const resize = (size: number): void => {
    if (!(size > 0)) return editor.status.fail('Tile size must be more than 0.');
    // Only a whole number of pictures closes the seam around an axis.
    const isRound = mapping === 'cylindrical' || mapping === 'spherical';
    const factor = isRound
      ? Math.max(Math.round((Math.abs(u) * width) / size), 1) / Math.abs(u)
      : width / size;
    edit(editor, { relief: { ...relief, tiling: [factor * u, factor * v] } });
  };
  return (
    <>
      {Number.isFinite(width) && (
        <NumberLine
          spec={tileSizeSpec}
          value={width}
          unit={unit}
          sliderScale={sliderScaleFor(width * Math.abs(u), tileSizeSpec)}
          onChange={resize}
        />
      )}
      <DisplacementLines
        value={shown}
        movesVertices={!modes[mode].parallax}
        onChange={(next) => {
          // The adaptive mode turns the prefilter on by default, which must not be stored as the user's choice.
          const { prefilter } = next.prefilter === shown.prefilter ? relief : next;
          edit(editor, { relief: { ...next, scale: relief.scale, prefilter } });
        }}
      />
    </>
  );
}
