// What a user can do to a project, for property tests. Import it after tests/support/tabs.js has loaded.
import { Ray } from '@babylonjs/core/Culling/ray.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import fc from 'fast-check';
import { encode } from 'fast-png';
import { edit, openExample, pickMeshes, runCode, travel } from '../../src/editor/commands.ts';
import { MaskStroke } from '../../src/editor/mask/commands.ts';
import { renameProject } from '../../src/editor/project/name.ts';
import { openFiles } from '../../src/editor/project/open.ts';
import { openLink, shareProject } from '../../src/editor/project/share.ts';
import { prepareSculpting, Stroke } from '../../src/editor/sculpt/commands.ts';
import { parameterChange, shownText } from '../../src/editor/state/code.ts';
import { exampleNamed } from '../../src/editor/state/examples.ts';
import { moveCamera, moveDivider, typeCode } from '../../src/editor/state/operations.ts';
import { pngOf, waves } from '../support/baked.js';
import { objOf, prism } from '../support/cage-files.js';
import { gltf } from '../support/gltf.js';
import { plate, rectangle, stlOf } from '../support/solids.js';

const image = (name, side, valueAt = waves) => new File([pngOf(side, side, valueAt)], name);
const normals = new Uint8Array(3 * 16).map((_, i) => [150, 110, 250][i % 3]);

export const files = {
  plate: [stlOf(plate(rectangle(40, 20), 10))],
  cage: [
    new File([`mtllib cage.mtl\n${objOf(prism(2))}`], 'cage.obj'),
    new File(['newmtl m0\nKd 1 0 0\nnewmtl m1\nKd 0 1 0\n'], 'cage.mtl'),
  ],
  square: [gltf([{ mode: 5 }])],
  terrain: [image('terrain.png', 24, (u, v) => u * v)],
  heights: [image('waves_height.png', 8)],
  'other heights of that name': [image('waves_height.png', 12, (u) => u)],
  set: [
    image('bark_height.png', 8, (_, v) => v),
    image('bark_color.png', 4),
    new File([encode({ width: 4, height: 4, data: normals, channels: 3 })], 'bark_normal_dx.png'),
  ],
  'maps by material': [image('m0_height.png', 8), image('m1_height.png', 8, (u) => 1 - u)],
};

/** Values for the fields that a control sets. One that is an object goes into what the field has. */
export const settings = {
  mode: ['edge', 'subdivision', 'poke', 'fixed', 'pn'],
  comparedMode: ['vertex-only', 'fixed'],
  split: [true, false],
  debugView: ['wireframe', 'factors'],
  freezeCamera: [true],
  densities: [{ fixed: { density: { mode: 'fixed', factor: 3 }, partitioning: 'pow2' } }],
  smoothingStrength: [0.3],
  subdivision: [{ strength: 0.5, boundary: 'corners' }, { creaseAngle: 1 }],
  creases: [{ 0: [[0, 1, 10]] }],
  showCage: [true],
  parallaxLayers: [12],
  poke: [{ length: 0.25, target: 'tessellated' }],
  relief: [{ scale: 0.07, midLevel: 0.2, normals: 'displaced' }, { tiling: [2, 3] }],
  maxTriangles: [200_000],
  maxFactor: [32],
  adaptiveMaxFactor: [128],
  playing: [false, true],
  animation: [1],
  refillSeconds: [7],
};

export const mapChoices = {
  channel: ['luminance'],
  normalise: [true],
  invert: [true, false],
  normalFormat: ['opengl', 'directx'],
  mapping: ['cylindrical', 'planar', 'triplanar'],
  axis: ['x'],
  keepProportions: [false],
  flatBase: [true],
  vectors: ['tangent', 'none'],
};

const HOOKS =
  'override extra = 1.0;\nfn edgeFactor(a: Point, b: Point, factor: f32) -> f32 { return factor + extra; }';
const PLAYGROUND = `const createScene = async () => {
  const scene = new BABYLON.Scene(engine);
  new BABYLON.ArcRotateCamera('Camera', 1, 1, 6, BABYLON.Vector3.Zero(), scene);
  BABYLON.MeshBuilder.CreateBox('Box', {}, scene).position.x = 3;
  const ground = BABYLON.MeshBuilder.CreateGround('Ground', { width: 2, height: 2 }, scene);
  await BabylonTessellation.TessellatedMesh.create(ground, { density: { mode: 'fixed', factor: 5 } });
  return scene;
};
`;
const down = () => new Ray(new Vector3(0.11, 50, 0.003), Vector3.Down());

const commands = {
  set(editor, field, value) {
    const isGroup = typeof value === 'object';
    edit(editor, { [field]: isGroup ? { ...editor.store.document[field], ...value } : value });
  },
  choose: (editor, choice, value) => commands.set(editor, 'maps', { [choice]: value }),
  async open(editor, name) {
    await openFiles(editor, files[name]);
    expect(editor.status.message?.text ?? '').not.toContain('Cannot open');
  },
  example: (editor, name) => openExample(editor, exampleNamed(name)),
  /** Its files stay unopened, and its code withheld. */
  followOwnLink: (editor) => editor.status.run(() => openLink(editor, shareProject(editor))),
  typeScript: ({ store }, text) =>
    store.apply(typeCode('script', `${shownText(store.document, 'script')}// ${text}\n`)),
  typeHooks: ({ store }) => store.apply(typeCode('hooks', HOOKS)),
  run: runCode,
  runPlayground(editor) {
    editor.store.apply(typeCode('script', PLAYGROUND));
    return runCode(editor);
  },
  pick: (editor) => editor.store.document.code.script?.includes("'Box'") && pickMeshes(editor, ['Box']),
  slide: (editor, value) =>
    editor.store.document.code.hooks && edit(editor, parameterChange(editor.store.document, 'extra', value)),
  travel,
  rename: renameProject,
  orbit({ store, viewport }, angle) {
    viewport.pose = { ...viewport.pose, alpha: angle, target: [0.1, 0, angle / 10] };
    store.apply(moveCamera(viewport.pose));
  },
  divide: ({ store }, position) => store.apply(moveDivider(position)),
  async sculpt(editor) {
    await prepareSculpting(editor);
    const stroke = new Stroke(editor);
    stroke.press(down(), 'raise', 0.002, 1);
    stroke.end();
  },
  mask(editor) {
    const stroke = new MaskStroke(editor, false);
    stroke.fill(down(), 10);
    stroke.end();
  },
};

/** A step is plain data, so that a failing sequence can be read, and pasted into a test. */
export const take = (editor, [command, ...input]) => commands[command](editor, ...input);

const stepsFor = (command, table) =>
  Object.entries(table).flatMap(([key, values]) => values.map((value) => [command, key, value]));
const weighted = (weight, arbitrary) => ({ weight, arbitrary });
const among = (command, ...values) => fc.tuple(fc.constant(command), fc.constantFrom(...values));

export const anyStep = fc.oneof(
  weighted(6, fc.constantFrom(...stepsFor('set', settings))),
  weighted(5, fc.constantFrom(...stepsFor('choose', mapChoices))),
  weighted(7, among('open', ...Object.keys(files))),
  weighted(4, among('travel', 'undo', 'undo', 'redo')),
  weighted(5, fc.constantFrom(['run'], ['typeHooks'], ['slide', 2], ['mask'], ['followOwnLink'], ['sculpt'])),
  weighted(2, fc.constantFrom(['runPlayground'], ['pick'])),
  weighted(1, among('example', 'sculpt', 'low-poly')),
  weighted(1, among('typeScript', 'é ✓', '</script>')),
  weighted(1, fc.tuple(fc.constant('rename'), fc.string({ unit: 'binary' }))),
  weighted(2, among('orbit', -2, 1)),
  weighted(1, among('divide', 0.3)),
);
