import { isDirectX, sortIntoSlots } from '../../src/io/images/slots.ts';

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
])('a set from %s', (_, slots, spare) => {
  expect(sortIntoSlots([...spare, ...Object.values(slots)])).toEqual(slots);
});

test('a name that says nothing is the height map, unless there are several', () => {
  expect(sortIntoSlots(['alps.png'])).toEqual({ height: 'alps.png' });
  expect(sortIntoSlots(['metal_plate.png'])).toEqual({ height: 'metal_plate.png' });
  expect(sortIntoSlots(['alps.png', 'spot_texture.png'])).toEqual({
    height: 'alps.png',
    color: 'spot_texture.png',
  });
  expect(sortIntoSlots(['a.png', 'b.png'])).toEqual({});
});

test('DirectX normals are known by name', () => {
  const names = [
    'a_nor_dx_1k.png',
    'A_NormalDX.jpg',
    'a_Normal_DirectX.png',
    'a_nor_gl_1k.png',
    'normal.png',
  ];
  expect(names.map(isDirectX)).toEqual([true, true, true, false, false]);
});
