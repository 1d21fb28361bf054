import { MessageBar } from '@babylonjs/inspector';
import type { ReactElement } from 'react';
import { choiceSpecs, type ChoiceSpec } from '../../../core/settings/specs.ts';
import { ChoiceLine, SwitchLine } from '../../../inspector/spec-lines.tsx';
import type { Channel } from '../../../io/images/pixels.ts';
import { parallaxObstacle } from '../../state/mesh-settings.ts';
import type { EditorDocument } from '../../state/document.ts';
import { edit } from '../../commands.ts';
import type { Editor } from '../../editor.ts';
import { modes } from '../../state/modes.ts';
import { commonSettings } from '../../state/scripted-settings.ts';
import type { SceneContent } from '../../scene/content.ts';
import { imagesIn, type MapChoices, type Mapping } from '../../state/map-choices.ts';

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
      {editor.sync.maps!.notes.map((note) => (
        <MessageBar key={note} intent="warning" message={note} />
      ))}
    </>
  );
}
