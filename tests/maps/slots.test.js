import { unusedFileWarnings } from '../../src/io/file-roles.ts';
import { isDirectX, sortIntoSlots } from '../../src/io/images/slots.ts';

const sort = (images) => sortIntoSlots(images.map((name) => (name.name ? name : { name })));
const named = (prefix, ends) =>
  Object.fromEntries(Object.entries(ends).map(([slot, end]) => [slot, prefix + end]));

test.each([
  [
    'Poly Haven',
    named('rough_metal_plate_', {
      height: 'disp_4k.png',
      color: 'diff_4k.jpg',
      normal: 'nor_gl_4k.exr',
      roughness: 'rough_4k.jpg',
      metalness: 'metal_4k.jpg',
      occlusion: 'ao_4k.jpg',
      packed: 'arm_4k.jpg',
    }),
    ['nor_dx_4k.exr', 'disp_4k.jpg', 'bump_4k.png', 'spec_4k.jpg'].map((end) => `rough_metal_plate_${end}`),
  ],
  [
    'ambientCG',
    named('Metal032_2K-JPG_', {
      height: 'Displacement.jpg',
      color: 'Color.jpg',
      normal: 'NormalGL.jpg',
      roughness: 'Roughness.jpg',
      metalness: 'Metalness.jpg',
      occlusion: 'AmbientOcclusion.jpg',
    }),
    ['Metal032.png', 'Metal032_2K-JPG_NormalDX.jpg'],
  ],
  [
    'Substance',
    named('Épée usée_', {
      height: 'Height.TIF',
      color: 'Base_Color.png',
      normal: 'Normal_DirectX.png',
      metalness: 'Metallic.png',
      occlusion: 'Mixed_AO.png',
      packed: 'OcclusionRoughnessMetallic.png',
      mask: 'Mask.png',
    }),
    ['Épée usée_Emissive.png'],
  ],
  [
    'Unreal',
    named('T_Metal_Rock_', { color: 'D.tga', height: 'H.tga', normal: 'N.tga', packed: 'ORM.tga' }),
    ['T_Metal_Rock_M.tga', 'T_Metal_Rock_E.tga'],
  ],
  ['Unreal, numbered', named('T_Rock_01_2K_', { color: 'BC.png', normal: 'N.png', roughness: 'R.png' }), []],
  [
    'Poliigon',
    named('Rock001_', {
      color: 'COL_2K_METALNESS.jpg',
      height: 'DISP16_2K_METALNESS.tif',
      normal: 'NRM_2K_METALNESS.png',
      roughness: 'ROUGHNESS_2K_METALNESS.jpg',
      metalness: 'METALNESS_2K_METALNESS.jpg',
      occlusion: 'AO_2K_METALNESS.jpg',
    }),
    ['DISP_2K_METALNESS.png', 'BUMP_2K_METALNESS.jpg', 'IDMAP_2K_METALNESS.png'].map(
      (end) => `Rock001_${end}`,
    ),
  ],
  [
    'Poliigon, in lower case',
    named('rock_', {
      color: 'col_2k_metalness.jpg',
      normal: 'nrm_2k_metalness.png',
      metalness: 'metalness_2k_metalness.jpg',
    }),
    [],
  ],
  [
    'Poliigon, specular',
    named('Rock_', { color: 'COL_VAR1_3K_SPECULAR.jpg', roughness: 'GLOSS_3K_SPECULAR.jpg' }),
    ['Rock_REFL_3K_SPECULAR.jpg'],
  ],
  [
    'Quixel',
    named('vdkjfa_2K_', {
      color: 'Albedo.jpg',
      height: 'Displacement.exr',
      normal: 'Normal_LOD0.jpg',
      roughness: 'Roughness.jpg',
      metalness: 'Metalness.jpg',
    }),
    ['Gloss', 'Specular', 'Cavity', 'Displacement', 'Translucency'].map((end) => `vdkjfa_2K_${end}.jpg`),
  ],
  [
    'Quixel, packed',
    named('T_Cliff_4K_', { height: 'ORDp.png', occlusion: 'ORDp.png', roughness: 'ORDp.png' }),
    [],
  ],
  [
    'HDRP',
    named('Rock_', {
      color: 'BaseMap.png',
      normal: 'Normal.png',
      metalness: 'MaskMap.png',
      occlusion: 'MaskMap.png',
      roughness: 'MaskMap.png',
    }),
    ['Rock_BentNormal.png'],
  ],
  [
    'URP',
    named('Rock_', {
      color: 'AlbedoTransparency.png',
      metalness: 'MetallicSmoothness.png',
      roughness: 'MetallicSmoothness.png',
      occlusion: 'AO.png',
    }),
    ['Rock_SpecularSmoothness.png'],
  ],
  [
    'glTF',
    named('Rock_', {
      color: 'baseColor.png',
      roughness: 'metallicRoughness.png',
      metalness: 'metallicRoughness.png',
    }),
    ['Rock_emissiveColor.png'],
  ],
  [
    'Substance, with both normals',
    { normal: 'Rock_Normal_OpenGL.png' },
    ['Rock_Normal.png', 'Rock_Normal_DirectX.png'],
  ],
  [
    'Substance, with one named',
    { normal: 'Rock_Normal_DirectX.png' },
    ['Rock_Normal.png', 'Rock_Opacity_Mask.png'],
  ],
  ['a metal', named('Rusty_Metal_', { color: 'Color.png', height: 'Height.png' }), ['Rusty_Metal.png']],
  ['a game', named('rock_', { color: 'd.tga', normal: 'n.tga', height: 'h.tga' }), ['rock_s.tga']],
])('a set from %s', (_, slots, spare) => {
  const names = [...spare, ...new Set(Object.values(slots))];
  expect(sort(names)).toEqual(slots);
  expect(sort(names.toReversed())).toEqual(slots);
});

test('a name that says nothing is the height map, unless there are several', () => {
  expect(sort(['alps.png'])).toEqual({ height: 'alps.png' });
  expect(sort(['metal_plate.png'])).toEqual({ height: 'metal_plate.png' });
  expect(sort(['alps.png', 'spot_texture.png'])).toEqual({
    height: 'alps.png',
    color: 'spot_texture.png',
  });
  expect(sort(['a.png', 'b.png'])).toEqual({});
});

test('DirectX normals are known by name', () => {
  const names = [
    'a_nor_dx_1k.png',
    'A_NormalDX.jpg',
    'a_Normal_DirectX.png',
    'T_Rock_N.png',
    'T_Rock_Normal_OpenGL.png',
    'a_nor_gl_1k.png',
    'normal.png',
  ];
  expect(names.map(isDirectX)).toEqual([true, true, true, true, false, false, false]);
});

test('a doubtful image is left out', () => {
  const color = 'Rock_Color.png';
  expect(sort([{ name: 'rock.png', appearance: 'normals' }])).toEqual({});
  expect(sort([color, { name: 'Rock.png', appearance: 'color' }])).toEqual({ color });
  expect(sort([color, { name: 'Rock_Wetness.png', appearance: 'grey' }])).toEqual({ color });
  expect(sort([color, { name: 'Rock_D.png', appearance: 'grey' }])).toEqual({ color });
  expect(sort(['T_Rock_M.png'])).toEqual({});
});

test('the picture settles what a name leaves open', () => {
  expect(sort([{ name: 'alps_n.png', appearance: 'grey' }])).toEqual({ height: 'alps_n.png' });
  expect(sort([{ name: 'rock_n.png', appearance: 'normals' }])).toEqual({ normal: 'rock_n.png' });
  expect(sort([{ name: 'rock_bump.png', appearance: 'normals' }])).toEqual({ normal: 'rock_bump.png' });
  expect(sort(['alps_color.png', { name: 'alps_16bit.png', appearance: 'grey' }]).height).toBe(
    'alps_16bit.png',
  );
});

test('files that are not images are named, but not those of the system', () => {
  const warnings = (...names) => unusedFileWarnings(names.map((name) => ({ name })));
  expect(warnings('a.TGA', '.DS_Store', 'Thumbs.db')).toEqual([]);
  expect(warnings('a.png', 'a_n.dds', 'a.mtlx')).toEqual([expect.stringContaining('a_n.dds and a.mtlx')]);
});

test.each([
  [['rusty_metal_rough_4k.jpg', 'rusty_metal_diff_4k.jpg'], 'roughness'],
  [[{ name: 'Blue_Metallic_Roughness.png', appearance: 'grey' }], 'roughness'],
  [['Helmet_metalRoughness.jpg'], 'roughness metalness'],
  [['a_occlusionroughnessmetallic.png'], 'packed'],
  [['Winter_Coat_Normal.png', 'Winter_Coat_DetailNormal.png'], 'normal'],
  [['T_Rock_Normal_B.png'], 'normal'],
  [['T_Gas_Mask_D.png'], 'color'],
  [['brush_alpha.png'], 'height'],
])('the first of %j is %s, whatever else its name holds', (images, expected) => {
  const found = Object.entries(sort(images.toReversed())).filter(
    ([, name]) => name === (images[0].name ?? images[0]),
  );
  expect(found.map(([slot]) => slot).join(' ')).toBe(expected);
});
