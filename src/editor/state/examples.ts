import { TERRAIN_DEPTH, type Example } from './example.ts';
import oceanHooks from '../../../assets/examples/ocean.wgsl';
import planetHooks from '../../../assets/examples/planet.wgsl';
import programs from '../../../assets/examples/programs.js';

/** In an example's source, a value may be followed by a comment with the one for low quality. */
const LOW_VALUE = /([\w.]+)(;?) \/\* low: (\S+) \*\//g;

function scriptFrom(source: string): Example['script'] {
  const texts = { high: source.replace(LOW_VALUE, '$1$2'), low: source.replace(LOW_VALUE, '$3$2') };
  return (quality) => texts[quality];
}

/** The first is the default. */
export const examples: Example[] = [
  {
    name: 'cobblestones',
    title: 'Cobblestones',
    description:
      'Seen from ankle height, real stones hide the ones behind them and throw long shadows. ' +
      'The normal map has the same slopes, but its street stays flat and its skyline smooth.',
    mode: 'edge',
    script: scriptFrom(programs.cobblestones),
    displacement: { scale: 0.095, midLevel: 0.6, wrap: 'repeat', normals: 'base', prefilter: false },
    defaults: (high) => ({
      fixed: { factor: high ? 32 : 14 },
      distance: { factor: high ? 56 : 24, minDistance: 1.5, maxDistance: 8.5 },
      edge: { pixels: high ? 6 : 12 },
      adaptive: { errorPixels: high ? 1.25 : 3, evenness: 0.5 },
      phong: { strength: 0.75 },
      local: { factor: high ? 56 : 32, center: [0, 0.04, 0], innerRadius: 0.15, outerRadius: 0.55 },
      poke: { length: 0.15, target: 'input', factor: 3 },
    }),
  },
  {
    name: 'rock',
    title: 'Rock ball',
    description:
      'Watch the outline and the shadow on the floor, which a normal map leaves round. ' +
      'Twelve UV seams cross this ball, and none of them opens.',
    mode: 'fixed',
    script: scriptFrom(programs.rock),
    displacement: { scale: 0.25, midLevel: 0.55, wrap: 'clamp', normals: 'base' },
    defaults: (high) => ({
      fixed: { factor: high ? 36 : 16 },
      distance: { factor: high ? 48 : 20, minDistance: 3.5, maxDistance: 10 },
      edge: { pixels: high ? 3 : 5 },
      phong: { strength: 0.75 },
      local: { factor: high ? 36 : 20, center: [0.6, 0, -0.85], innerRadius: 0.2, outerRadius: 0.55 },
      poke: { length: 0.12, target: 'input', factor: 2 },
    }),
  },
  {
    name: 'terrain',
    title: 'Terrain',
    description:
      'A flat disc becomes a mountain range, with fine triangles only near the camera. ' +
      'Turn on the wireframe and zoom to see the detail follow you.',
    mode: 'distance',
    script: scriptFrom(programs.terrain),
    displacement: { scale: 10 * TERRAIN_DEPTH, midLevel: 0, wrap: 'repeat', normals: 'base' },
    defaults: (high) => ({
      parallax: { layers: 100 },
      fixed: { factor: high ? 26 : 12 },
      distance: { factor: high ? 48 : 22, minDistance: 4, maxDistance: 20 },
      edge: { pixels: high ? 5 : 9 },
      phong: { strength: 0.75 },
      local: { factor: high ? 56 : 32, center: [0, 0.9, -1], innerRadius: 1, outerRadius: 2.5 },
      poke: { length: 0.1, target: 'tessellated', factor: 4 },
    }),
  },
  {
    name: 'mountains',
    title: 'Mountain flight',
    description:
      'All of this is two triangles, split and then cut only where the shape needs it. ' +
      'Turn on the wireframe: the lake stays coarse all the way down to its shore.',
    mode: 'adaptive',
    script: scriptFrom(programs.mountains),
    displacement: {
      scale: 10 * TERRAIN_DEPTH,
      midLevel: 0,
      wrap: 'repeat',
      normals: 'base',
      prefilter: true,
    },
    defaults: (high) => ({
      parallax: { layers: 100 },
      maxFactor: 16_384,
      fixed: { factor: high ? 1024 : 400 },
      distance: { factor: high ? 2048 : 600, minDistance: 2, maxDistance: 24 },
      edge: { pixels: high ? 5 : 12 },
      adaptive: { errorPixels: high ? 1.25 : 3 },
      phong: { strength: 0.75 },
      local: { factor: high ? 2048 : 1024, center: [0, 0.9, 0], innerRadius: 1.5, outerRadius: 4 },
      poke: { length: 0.1, target: 'tessellated', factor: 128 },
    }),
  },
  {
    name: 'world',
    title: 'Tiled world',
    description:
      'An island of 8 × 8 tiles, which load around the hiker and share their borders. ' +
      'Steer with the arrow keys or a click, and kick the balls down the hills.',
    mode: 'adaptive',
    script: scriptFrom(programs.world),
    displacement: { scale: 80, midLevel: 0.125, wrap: 'clamp', normals: 'base', prefilter: true },
    defaults: (high) => ({
      parallax: { layers: 100 },
      maxFactor: 256,
      fixed: { factor: high ? 32 : 8 },
      distance: { factor: high ? 64 : 24, minDistance: 15, maxDistance: 160 },
      edge: { pixels: high ? 10 : 20 },
      adaptive: { errorPixels: high ? 1 : 2 },
      phong: { strength: 0.75 },
      local: { factor: high ? 64 : 24, center: [0, 0, 0], innerRadius: 20, outerRadius: 90 },
      poke: { length: 1, target: 'tessellated', factor: 8 },
    }),
  },
  {
    name: 'boulders',
    title: 'Valley of boulders',
    description:
      'These 10,000 boulders are thin instances of one coarse ball, each cut for its own distance. ' +
      'Statistics counts those in view, and the heat map shows their factors.',
    mode: 'pn',
    script: scriptFrom(programs.boulders),
    displacement: { scale: 0.6, midLevel: 0.5, wrap: 'repeat', normals: 'base', prefilter: true },
    defaults: (high) => ({
      fixed: { factor: 2 },
      distance: { factor: high ? 12 : 6, minDistance: 4, maxDistance: 40 },
      edge: { pixels: high ? 6 : 14 },
      phong: { strength: 1 },
      local: { factor: high ? 16 : 8, center: [0, 0, -55], innerRadius: 5, outerRadius: 12 },
      poke: { length: 0.2, target: 'input', factor: 2 },
    }),
  },
  {
    name: 'splat',
    title: 'Splatted terrain',
    description:
      'Three maps are layered on one mesh: turf, rock by a vertex colour, and a road by a mask. ' +
      'Turn on the wireframe, or change how the layers blend in the Scene tab.',
    mode: 'phong',
    script: scriptFrom(programs.splat),
    displacement: { scale: 0.5, midLevel: 0, wrap: 'repeat', normals: 'base', prefilter: false },
    defaults: (high) => ({
      fixed: { factor: high ? 24 : 8 },
      distance: { factor: high ? 40 : 16, minDistance: 2, maxDistance: 10 },
      edge: { pixels: high ? 4 : 9 },
      adaptive: { evenness: 0.5 },
      phong: { strength: 0.75 },
      local: { factor: high ? 48 : 24, center: [0, 0, -1.5], innerRadius: 0.6, outerRadius: 1.6 },
      poke: { length: 0.1, target: 'input', factor: 2 },
    }),
  },
  {
    name: 'low-poly',
    title: 'Low-poly knot',
    description:
      'This knot has 210 triangles, and cutting them finer leaves every elbow where it was. ' +
      'Phong and PN bend them to follow their normals: slide Smoothing to 0 and back.',
    mode: 'phong',
    script: scriptFrom(programs.lowPoly),
    displacement: { scale: 0.045, midLevel: 0.4, wrap: 'repeat', normals: 'base' },
    defaults: (high) => ({
      fixed: { factor: high ? 56 : 28 },
      distance: { factor: high ? 64 : 32, minDistance: 4.5, maxDistance: 14 },
      edge: { pixels: high ? 2.5 : 4 },
      phong: { strength: 0.75 },
      local: { factor: high ? 64 : 36, center: [0.8, 0, -0.3], innerRadius: 0.1, outerRadius: 0.4 },
      poke: { length: 0.12, target: 'input', factor: 2 },
    }),
  },
  {
    name: 'star',
    title: 'Star',
    description:
      'Poke raises the centre of each of 20 triangles, and an icosahedron becomes a star. ' +
      'Slide the length below 0, or choose PN triangles to round the same 20 into a ball.',
    mode: 'poke',
    script: scriptFrom(programs.star),
    displacement: { scale: 0.05, midLevel: 0.55, wrap: 'clamp', normals: 'base', prefilter: false },
    defaults: (high) => ({
      // The hardware's rings of triangles run along the inlay's lines, and bisection cuts across them.
      adaptiveMaxFactor: 64,
      fixed: { factor: high ? 64 : 48 },
      distance: { factor: 64, minDistance: 5.5, maxDistance: 16 },
      edge: { pixels: high ? 2.5 : 4 },
      phong: { strength: 1 },
      local: { factor: 64, center: [0.3, 0, -1], innerRadius: 0.2, outerRadius: 0.7 },
      poke: { length: 0.85, target: 'input', factor: 4 },
    }),
  },
  {
    name: 'snow',
    title: 'Snow',
    description:
      'Steer the ball with the arrow keys or a click, and it ploughs a real trench with raised rims. ' +
      'The baseline has the same tracks in its normals alone, so the ball sits in flat ground.',
    mode: 'local',
    script: scriptFrom(programs.snow),
    displacement: { scale: 0.12, midLevel: 0.5, wrap: 'repeat', normals: 'base' },
    defaults: (high) => ({
      fixed: { factor: high ? 24 : 9 },
      distance: { factor: high ? 36 : 14, minDistance: 6, maxDistance: 12 },
      edge: { pixels: high ? 4 : 7 },
      adaptive: { errorPixels: high ? 1 : 1.75 },
      phong: { strength: 0.75 },
      local: {
        factor: high ? 36 : 14,
        center: [0, 0, 0],
        innerRadius: 0.8,
        outerRadius: 1.8,
        keepTracks: true,
      },
      poke: { length: 0.12, target: 'tessellated', factor: 2 },
    }),
  },
  {
    name: 'tentacle',
    title: 'Tentacle',
    description:
      'Bones and a morph target move 96 triangles, which are then rounded and given their scales. ' +
      'Turn on the wireframe and Rest-pose density, and the pattern stops crawling.',
    mode: 'pn',
    script: scriptFrom(programs.tentacle),
    displacement: { scale: 0.045, midLevel: 0.4, wrap: 'repeat', normals: 'base' },
    defaults: (high) => ({
      fixed: { factor: high ? 48 : 20 },
      distance: { factor: high ? 56 : 24, minDistance: 4.5, maxDistance: 14 },
      edge: { pixels: high ? 2.5 : 5 },
      phong: { strength: 1 },
      local: { factor: high ? 56 : 24, center: [0, 0, 0], innerRadius: 0.3, outerRadius: 1 },
      poke: { length: 0.1, target: 'tessellated', factor: 2 },
    }),
  },
  {
    name: 'starfish',
    title: 'Starfish',
    description:
      'Bones bend a cage of 87 faces, whose creases keep the rim sharp and the arms ridged. ' +
      'Turn on Show cage, click an edge, and slide its sharpness.',
    mode: 'subdivision',
    script: scriptFrom(programs.starfish),
    displacement: { scale: 0.11, midLevel: 0.1, wrap: 'clamp', normals: 'base' },
    defaults: (high) => ({
      fixed: { factor: high ? 48 : 16 },
      distance: { factor: high ? 56 : 20, minDistance: 4.5, maxDistance: 14 },
      edge: { pixels: high ? 2.5 : 5 },
      phong: { strength: 0.75 },
      local: { factor: high ? 56 : 24, center: [0, 0.4, 0], innerRadius: 0.4, outerRadius: 1.2 },
      poke: { length: 0.1, target: 'tessellated', factor: 2 },
    }),
  },
  {
    name: 'fur',
    title: 'Fur',
    description:
      'Isolines turn each patch into lines, and the factor says how many. ' +
      'Zoom out to see the coat thin, or change its length and lean in the Scene tab.',
    mode: 'distance',
    script: scriptFrom(programs.fur),
    displacement: { scale: 0.05, midLevel: 0.5, wrap: 'repeat', normals: 'displaced' },
    defaults: (high) => ({
      fixed: { factor: high ? 48 : 12 },
      distance: { factor: high ? 64 : 16, minDistance: 5, maxDistance: 14 },
      edge: { pixels: high ? 0.25 : 1 },
      phong: { strength: 0.75 },
      local: { factor: high ? 64 : 24, center: [0.4, 0, -0.9], innerRadius: 0.2, outerRadius: 0.8 },
      poke: { length: 0.1, target: 'tessellated', factor: 8 },
    }),
  },
  {
    name: 'ocean',
    title: 'Ocean',
    description:
      'A hook sums twelve waves, and moves each vertex sideways as well as up. ' +
      'Raise choppiness to sharpen the crests, or change the sum in the Shader tab.',
    mode: 'edge',
    script: scriptFrom(programs.ocean),
    hooks: oceanHooks,
    displacement: { scale: 0.1, midLevel: 0.5, wrap: 'repeat', normals: 'displaced' },
    defaults: (high) => ({
      fixed: { factor: high ? 24 : 6 },
      distance: { factor: high ? 48 : 12, minDistance: 5, maxDistance: 30 },
      edge: { pixels: high ? 7 : 18 },
      adaptive: { errorPixels: high ? 1.25 : 3 },
      phong: { strength: 0.75 },
      local: { factor: high ? 56 : 24, center: [0, 0, -1], innerRadius: 2, outerRadius: 5 },
      poke: { length: 0.15, target: 'tessellated', factor: 3 },
    }),
  },
  {
    name: 'planet',
    title: 'Noise planet',
    description:
      'One hook raises land out of noise, with no map at all: slide seaLevel to flood it. ' +
      'Another spends fewer triangles on open sea, as the wireframe shows.',
    mode: 'pn',
    script: scriptFrom(programs.planet),
    hooks: planetHooks,
    displacement: { scale: 0.1, midLevel: 0.5, wrap: 'clamp', normals: 'displaced' },
    defaults: (high) => ({
      fixed: { factor: high ? 40 : 14 },
      distance: { factor: high ? 56 : 20, minDistance: 3.4, maxDistance: 9 },
      edge: { pixels: high ? 3 : 6 },
      adaptive: { errorPixels: high ? 0.5 : 1 },
      // A hook that sets factors rules out bisection, and splitting without it only costs triangles here.
      adaptiveMaxFactor: 64,
      phong: { strength: 1 },
      local: { factor: high ? 56 : 24, center: [0.4, 0, -0.9], innerRadius: 0.2, outerRadius: 0.55 },
      poke: { length: 0.05, target: 'tessellated', factor: 3 },
    }),
  },
  {
    name: 'rain',
    title: 'Rain on a pond',
    description:
      'The height map is a procedural texture that Babylon draws again in every frame. ' +
      'Turn on the wireframe under Adaptive, and the triangles follow the rings.',
    mode: 'edge',
    script: scriptFrom(programs.rain),
    displacement: { scale: 0.16, midLevel: 0.5, wrap: 'repeat', normals: 'displaced' },
    defaults: (high) => ({
      fixed: { factor: high ? 32 : 10 },
      distance: { factor: high ? 64 : 24, minDistance: 4, maxDistance: 16 },
      edge: { pixels: high ? 4 : 7 },
      adaptive: { errorPixels: high ? 0.4 : 1 },
      phong: { strength: 0.75 },
      local: { factor: high ? 56 : 32, center: [0, 0, -1], innerRadius: 1.5, outerRadius: 4 },
      poke: { length: 0.1, target: 'tessellated', factor: 3 },
    }),
  },
  {
    name: 'sculpt',
    title: 'Clay',
    description:
      'Drag on the clay to raise it, with Ctrl to lower it and Shift to smooth it. ' +
      'Each stroke edits a height map in place, and only the texels under the brush are uploaded.',
    mode: 'pn',
    script: scriptFrom(programs.sculpt),
    displacement: { scale: 0.3, midLevel: 0.5, wrap: 'clamp', normals: 'displaced' },
    defaults: (high) => ({
      fixed: { factor: high ? 36 : 12 },
      distance: { factor: high ? 48 : 16, minDistance: 3.5, maxDistance: 10 },
      edge: { pixels: high ? 3 : 6 },
      phong: { strength: 1 },
      local: { factor: high ? 36 : 20, center: [0.6, 0, -0.85], innerRadius: 0.2, outerRadius: 0.55 },
      poke: { length: 0.12, target: 'input', factor: 2 },
    }),
  },
];

export const exampleNamed = (name: string | undefined): Example | undefined =>
  examples.find((example) => example.name === name);
