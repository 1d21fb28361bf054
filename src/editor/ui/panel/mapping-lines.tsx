import { MessageBar } from '@babylonjs/inspector';
import type { ReactElement } from 'react';
import { choiceSpecs, type ChoiceSpec } from '../../../core/settings/specs.ts';
import { ChoiceLine, SwitchLine } from '../../../inspector/spec-lines.tsx';
import type { Channel } from '../../../io/images/pixels.ts';
import { parallaxObstacle } from '../../state/parallax.ts';
import type { EditorDocument } from '../../../io/project/document.ts';
import { edit } from '../../commands.ts';
import type { Editor } from '../../editor.ts';
import { modes } from '../../../io/project/modes.ts';
import { commonSettings } from '../../state/scripted-settings.ts';
import type { SceneContent } from '../../scene/content.ts';
import { hasAxis, imagesIn, type MapChoices, type Mapping } from '../../../io/project/map-choices.ts';

const projections = {
  triplanar: 'Triplanar',
  planar: 'Planar',
  cylindrical: 'Cylindrical',
  spherical: 'Spherical',
};

const mappingSpec = (hasUvs: boolean): ChoiceSpec => ({
  label: 'Mapping',
  help: 'How maps are laid on the surface. All but UV work without UVs; triplanar suits any shape.',
  options: hasUvs ? { uv: 'UV', ...projections } : projections,
  default: 'uv',
});

const axisSpec: ChoiceSpec<MapChoices['axis']> = {
  label: 'Axis',
  help: "What the map is wrapped around. X, Y and Z are the model's own. Upright stands in the middle of its box.",
  options: { auto: 'From the shape', x: 'X', y: 'Y', z: 'Z', upright: 'Upright' },
  default: 'auto',
};

const channelSpec: ChoiceSpec<Channel> = {
  label: 'Channel',
  help: 'The part of the image that holds the heights. In a grey image, all but alpha are the same. The last two read map tiles.',
  options: {
    red: 'Red',
    green: 'Green',
    blue: 'Blue',
    alpha: 'Alpha',
    luminance: 'Luminance',
    'terrain-rgb': 'Terrain-RGB',
    terrarium: 'Terrarium',
  },
  default: 'red',
};

const switchSpecs = {
  keepProportions: {
    label: 'Keep proportions',
    help: 'Lays a picture as wide and as high as it is. Otherwise it is stretched to a square.',
    default: true,
  },
  invert: { label: 'Invert', help: 'Makes black high and white low.', default: false },
  normalise: {
    label: 'Normalise',
    help: 'Stretches the lowest height to 0 and the highest to 1.',
    default: false,
  },
  flatBase: {
    label: 'Keep base flat',
    help: 'Fades the displacement out towards the lowest point, so that a print stands on its base.',
    default: false,
  },
};

const obstacles: Record<string, string> = {
  texture: 'a texture as the map',
  mapping: 'triplanar mapping',
  vectors: 'vector displacement',
  mask: 'a mask',
  groups: 'a map for each material',
  layers: 'layers',
  map: 'a set of tiles',
  flatBelow: 'a flat base',
};

export function ParallaxNote({
  document,
  content,
}: {
  document: EditorDocument;
  content: SceneContent;
}): ReactElement | null {
  const shown = document.split ? [document.mode, document.comparedMode] : [document.mode];
  const obstacle = content.parts.map((part) => parallaxObstacle(document, part)).find(Boolean);
  if (!obstacle || !shown.some((mode) => modes[mode].parallax)) return null;
  const message = `Parallax cannot imitate ${obstacles[obstacle]}, so it shows the normal map only.`;
  return <MessageBar intent="warning" message={message} />;
}

/** The displacement's controls that take time to apply. */
export function MappingLines({
  editor,
  document,
}: {
  editor: Editor;
  document: EditorDocument;
}): ReactElement {
  const { maps, relief } = document;
  const change = (changes: Partial<MapChoices>): void => edit(editor, { maps: { ...maps, ...changes } });
  const toggle = (name: keyof typeof switchSpecs): ReactElement => (
    <SwitchLine spec={switchSpecs[name]} value={maps[name]} onChange={(value) => change({ [name]: value })} />
  );
  // A control whose value the script overrides would show the wrong one.
  const { displacement: scripted = {} } = commonSettings(editor.sync.content!.parts);
  const isOpened = imagesIn(maps, 'height').length > 0;
  const isProjected = maps.mapping !== 'uv' || editor.sync.content!.parts.some((part) => part.triplanarTile);
  const takesVectors = isOpened && maps.mapping !== 'triplanar';
  return (
    <>
      {!scripted.mapping && (
        <ChoiceLine
          spec={mappingSpec(editor.sync.maps!.hasOwnUvs)}
          value={maps.mapping}
          onChange={(mapping) =>
            edit(editor, {
              maps: { ...maps, mapping: mapping as Mapping },
              // Generated coordinates run past 0 and 1.
              relief: mapping === 'uv' ? relief : { ...relief, wrap: 'repeat' },
            })
          }
        />
      )}
      {!scripted.mapping && hasAxis(maps) && (
        <ChoiceLine spec={axisSpec} value={maps.axis} onChange={(axis) => change({ axis })} />
      )}
      {isProjected && imagesIn(maps).length > 0 && toggle('keepProportions')}
      {takesVectors && !scripted.vectors && (
        <ChoiceLine
          spec={{ ...choiceSpecs.vectors, label: 'Vectors' }}
          value={maps.vectors}
          onChange={(vectors) => change({ vectors })}
        />
      )}
      {isOpened && !(takesVectors && maps.vectors !== 'none') && (
        <>
          <ChoiceLine spec={channelSpec} value={maps.channel} onChange={(channel) => change({ channel })} />
          {toggle('invert')}
          {toggle('normalise')}
        </>
      )}
      {scripted.flatBelow === undefined && toggle('flatBase')}
    </>
  );
}
