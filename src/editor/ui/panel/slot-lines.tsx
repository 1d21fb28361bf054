import { ButtonLine, TextPropertyLine } from '@babylonjs/inspector';
import { useState, type ReactElement } from 'react';
import type { ChoiceSpec } from '../../../core/settings/specs.ts';
import { ChoiceLine } from '../../../inspector/spec-lines.tsx';
import { isDirectX, slotNames, type Slot } from '../../../io/images/slots.ts';
import type { EditorDocument } from '../../../io/project/document.ts';
import { edit } from '../../commands.ts';
import type { Editor } from '../../editor.ts';
import { openAsTerrain } from '../../project/open.ts';
import {
  imagesIn,
  setsOf,
  slotsAt,
  withSlots,
  type MapChoices,
  type Place,
} from '../../../io/project/map-choices.ts';

/** No file has an empty name. */
const NONE = '';
const THUMBNAIL = { width: 32, height: 32, flex: 'none', borderRadius: 4, background: '#8883' };
const LONGEST_LABEL = 17;

const slotSpecs: Record<Slot, { label: string; help: string }> = {
  height: { label: 'Heights', help: 'Displaces the surface.' },
  color: { label: 'Colour', help: 'The base colour.' },
  normal: { label: 'Normal', help: 'Without one, a normal map is derived from the heights.' },
  roughness: { label: 'Roughness', help: 'White is rough.' },
  metalness: { label: 'Metalness', help: 'White is metal.' },
  occlusion: { label: 'Occlusion', help: 'Darkens the light from the sky.' },
  packed: { label: 'ARM', help: 'Occlusion, roughness and metalness, packed in red, green and blue.' },
  mask: { label: 'Mask', help: 'Black stays in place, and white is displaced fully. It is not tiled.' },
};

const formatSpec: ChoiceSpec<MapChoices['normalFormat']> = {
  label: 'Normal format',
  help: 'Green points up in OpenGL, and down in DirectX. If bumps look like dents, try the other.',
  options: { opengl: 'OpenGL', directx: 'DirectX' },
  default: 'opengl',
};

/** Its options are indices, since a material may have any name. */
const placeSpec = (label: string, help: string, names: (string | number)[]): ChoiceSpec => ({
  label,
  help,
  options: Object.fromEntries(['All', ...names].map((name, index) => [index, String(name)])),
  default: '0',
});

/** The names in a set differ at their ends. */
const labelOf = (name: string): string =>
  name.length > LONGEST_LABEL ? `…${name.slice(1 - LONGEST_LABEL)}` : name;

/** Which opened image is in each slot. */
export function SlotLines({ editor, document }: { editor: Editor; document: EditorDocument }): ReactElement {
  const { maps } = document;
  const files = editor.assets.images;
  const [chosen, choose] = useState<Place>();
  if (files.names.length === 0) return <TextPropertyLine label="Images" value="Open or drop a set" />;

  const options = Object.fromEntries([[NONE, 'None'], ...files.names.map((name) => [name, labelOf(name)])]);
  const materials = editor.sync.maps!.materialNames;
  // Until the user chooses, the first set that has images is shown.
  const wanted = chosen ?? setsOf(maps).find(({ slots }) => Object.keys(slots).length > 0) ?? {};
  const material = materials.find((name) => name === wanted.material);
  const tiles = setsOf(maps)
    .flatMap((set) => (set.material === material && set.tile) || [])
    .sort();
  const place = { material, tile: tiles.find((tile) => tile === wanted.tile) };
  const slots = slotsAt(maps, place);
  const fill = (slot: Slot, name: string): void => {
    const filled = { ...slots, [slot]: name };
    if (name === NONE) delete filled[slot];
    const next = withSlots(maps, place, filled);
    choose(place);
    if (slot === 'normal') next.normalFormat = isDirectX(name) ? 'directx' : 'opengl';
    edit(editor, { maps: next });
  };
  return (
    <>
      {materials.length > 1 && (
        <ChoiceLine
          spec={placeSpec(
            'Material',
            'Whose slots are shown. A material takes what it lacks from All.',
            materials,
          )}
          value={String(materials.indexOf(material!) + 1)}
          onChange={(index) => {
            const next = materials[Number(index) - 1];
            choose(setsOf(maps).find((set) => set.material === next) ?? { material: next });
          }}
        />
      )}
      {tiles.length > 0 && (
        <ChoiceLine
          spec={placeSpec('Tile', 'Whose slots are shown. A UDIM tile takes what it lacks from All.', tiles)}
          value={String(tiles.indexOf(place.tile!) + 1)}
          onChange={(index) => choose({ material, tile: tiles[Number(index) - 1] })}
        />
      )}
      {slotNames.map((slot) => {
        const name = slots[slot];
        const image = name === undefined ? undefined : files.get(name);
        const title = image && `${name}, ${image.width} × ${image.height}`;
        return (
          <div key={slot} style={{ display: 'flex', alignItems: 'center', gap: 8, minHeight: 36 }}>
            {image ? (
              <img src={image.thumbnail} alt={title} title={title} style={THUMBNAIL} />
            ) : (
              <span style={THUMBNAIL} />
            )}
            <div style={{ flex: 1, minWidth: 0 }}>
              <ChoiceLine
                spec={{ ...slotSpecs[slot], options, default: NONE }}
                value={name}
                onChange={(next) => fill(slot, next)}
              />
            </div>
          </div>
        );
      })}
      {slots.height && (
        <ButtonLine
          label="Open the heights as a terrain"
          onClick={() => void openAsTerrain(editor, files.get(slots.height!))}
        />
      )}
      {imagesIn(maps, 'normal').length > 0 && (
        <ChoiceLine
          spec={formatSpec}
          value={maps.normalFormat}
          onChange={(normalFormat) => edit(editor, { maps: { ...maps, normalFormat } })}
        />
      )}
    </>
  );
}
