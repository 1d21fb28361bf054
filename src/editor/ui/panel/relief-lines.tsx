import type { ReactElement } from 'react';
import { numberSpecs, type NumberSpec } from '../../../core/settings/specs.ts';
import { DisplacementLines } from '../../../inspector/setting-lines.tsx';
import { NumberLine } from '../../../inspector/spec-lines.tsx';
import { edit } from '../../commands.ts';
import type { Editor } from '../../editor.ts';
import type { SceneContent } from '../../scene/content.ts';
import { unitNameOf, unitsPerWorld } from '../../scene/file-space.ts';
import type { EditorDocument } from '../../../io/project/document.ts';
import { displacementOptionsFor } from '../../../io/project/mesh-settings.ts';
import { modes } from '../../../io/project/modes.ts';
import { pictureWidth } from '../../scene/maps/picture-width.ts';
import { sliderScaleFor } from './slider-scale.ts';

const tileSizeSpec: NumberSpec = {
  label: 'Tile size',
  help: 'How wide the picture is on the model. Around an axis, it becomes the nearest size that closes the seam.',
  default: 1,
  min: 0,
  max: Infinity,
  slider: { min: 0.01, max: 1, step: 0.001 },
};

/** The editor's world has 32 bits, whose rounding would show in a length that was typed. */
const rounded = (length: number): number => Number(length.toPrecision(6));

/** The displacement's options. The document has lengths in the editor's world, and these show them in the model's unit. */
export function ReliefLines(props: {
  editor: Editor;
  document: EditorDocument;
  content: SceneContent;
}): ReactElement {
  const { editor, document, content } = props;
  const { relief, mode } = document;
  const unit = unitNameOf(content);
  const perWorld = unit ? unitsPerWorld(content) : 1;
  const options = displacementOptionsFor(document, mode);
  const shown = { ...options, scale: unit ? rounded(options.scale * perWorld) : options.scale };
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
    <DisplacementLines
      value={shown}
      unit={unit}
      movesVertices={!modes[mode].parallax}
      sliderScale={sliderScaleFor(content.displacement.scale * perWorld, numberSpecs.scale)}
      onChange={(next) => {
        // The adaptive mode turns the prefilter on by default, which must not be stored as the user's choice.
        const { prefilter } = next.prefilter === shown.prefilter ? relief : next;
        const scale = next.scale === shown.scale ? relief.scale : next.scale / perWorld;
        edit(editor, { relief: { ...next, scale, prefilter } });
      }}
    >
      {Number.isFinite(width) && (
        <NumberLine
          spec={tileSizeSpec}
          value={rounded(width)}
          unit={unit}
          sliderScale={sliderScaleFor(width * Math.abs(u), tileSizeSpec)}
          onChange={resize}
        />
      )}
    </DisplacementLines>
  );
}
