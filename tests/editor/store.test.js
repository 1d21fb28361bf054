import fc from 'fast-check';
import { CodeError, shownText } from '../../src/editor/state/code.ts';
import * as operations from '../../src/editor/state/operations.ts';
import { Status } from '../../src/editor/state/status.ts';
import { Store } from '../../src/editor/state/store.ts';
import { documentOf } from '../support/scripts.js';

const { changeSettings, completeOpening, derive, moveCamera, moveDivider, runEdits, typeCode } = operations;
const pose = (radius) => ({ target: [0, 0, 0], alpha: 1, beta: 1, radius });

function frozen(value) {
  if (typeof value === 'object' && value) Object.values(value).forEach(frozen);
  return Object.freeze(value);
}

/** Its documents are frozen, so an operation that changes one in place throws. */
function openStore() {
  const store = new Store();
  store.follower = frozen;
  store.open(documentOf('rock'));
  const changes = [];
  store.onChanged.add((change) => changes.push(change));
  return { store, changes };
}

/** The documents that undo or redo passes through, to its end. */
function travelled(store, direction) {
  const documents = [];
  while (store.peek(direction)) {
    store.travel(direction);
    documents.push(store.document);
  }
  return documents;
}

test('undo leads back to the start, and redo to the end, after any operations', () => {
  const text = fc.constantFrom('a', 'b', '');
  const step = fc.oneof(
    fc.constantFrom('fixed', 'edge', 'poke').map((mode) => (store) => store.apply(changeSettings({ mode }))),
    fc.integer({ min: 1, max: 4 }).map((maxFactor) => (store) => store.apply(changeSettings({ maxFactor }))),
    fc
      .tuple(fc.constantFrom('script', 'hooks'), text)
      .map((typed) => (store) => store.apply(typeCode(...typed))),
    fc.constant((store) => store.apply(runEdits(store.document.edits))),
    fc.constantFrom('star', 'rock').map((name) => (store) => store.open(documentOf(name))),
    fc.constantFrom('undo', 'redo').map((direction) => (store) => store.travel(direction)),
  );
  const property = fc.property(fc.array(step, { maxLength: 30 }), (steps) => {
    const { store } = openStore();
    const start = [store.document, store.project];
    for (const take of steps) take(store);
    travelled(store, 'redo');
    const end = [store.document, store.project];
    const back = [end[0], ...travelled(store, 'undo')];
    expect([store.document, store.project]).toEqual(start);
    expect([start[0], ...travelled(store, 'redo')]).toEqual(back.reverse());
    expect(store.project).toBe(end[1]);
  });
  fc.assert(property, { seed: 1 });
});

test('a drag of one slider is one step, until it pauses or another control is used', () => {
  const { store } = openStore();
  const { now } = performance;
  let time = 0;
  performance.now = () => time;
  try {
    for (const [wait, changes] of [
      [0, { maxFactor: 2 }],
      [900, { maxFactor: 3 }],
      [900, { maxFactor: 4 }],
      [1100, { maxFactor: 5 }],
      [0, { mode: 'edge' }],
      [0, { maxFactor: 6 }],
    ]) {
      time += wait;
      store.apply(changeSettings(changes));
    }
  } finally {
    performance.now = now;
  }
  const steps = travelled(store, 'undo').map(({ mode, maxFactor }) => `${mode} ${maxFactor}`);
  expect(steps).toEqual(['edge 5', 'fixed 5', 'fixed 4', 'fixed 64']);
});

test('typing and its run are one step, and text typed during the run stays unrun', () => {
  const { store } = openStore();
  store.apply(typeCode('script', 'a'));
  store.apply(typeCode('script', 'ab'));
  const run = runEdits(store.document.edits);
  store.apply(typeCode('hooks', 'later'));
  store.apply(run);
  expect([store.document.code, store.document.edits]).toEqual([{ script: 'ab' }, { hooks: 'later' }]);
  store.apply(typeCode('script', 'abc'));
  expect(travelled(store, 'undo').map((document) => shownText(document, 'script'))).toEqual([
    'ab',
    shownText(documentOf('rock'), 'script'),
  ]);
});

test('undo leaves the camera and the divider alone, unless it leads to another project', () => {
  const { store, changes } = openStore();
  store.apply(changeSettings({ mode: 'edge' }));
  store.apply(moveCamera(pose(2)));
  store.apply(moveDivider(5));
  store.travel('undo');
  expect(store.document).toMatchObject({ mode: 'fixed', camera: pose(2), splitPosition: 0.98 });
  store.open(documentOf('star', { camera: pose(3) }));
  store.apply(completeOpening({ mode: 'pn' }));
  store.travel('undo');
  expect(store.document).toMatchObject({ example: 'rock', camera: pose(2) });
  expect(changes.map(({ kind, isNewProject }) => kind + (isNewProject ? ', new' : ''))).toEqual([
    ...['edit', 'view', 'view', 'edit'],
    ...['derived, new', 'edit', 'view, new'],
  ]);
});

test('a change that changes nothing is no step, tells nobody, and keeps the redo', () => {
  const { store, changes } = openStore();
  store.apply(changeSettings({ mode: 'edge' }));
  store.travel('undo');
  const { document } = store;
  store.apply(changeSettings({ relief: { ...document.relief } }));
  store.apply(runEdits({}));
  expect(store.document).toBe(document);
  expect([changes.length, store.peek('undo'), store.peek('redo').document.mode]).toEqual([
    2,
    undefined,
    'edge',
  ]);
});

test('what the scene refuses leaves the document and the history as they were', () => {
  const { store, changes } = openStore();
  store.apply(changeSettings({ mode: 'edge' }));
  const before = [store.document, store.project, store.peek('undo'), store.peek('redo'), changes.length];
  store.follower = () => {
    throw new Error('Refused');
  };
  for (const change of [
    () => store.apply(changeSettings({ mode: 'pn' })),
    () => store.open(documentOf('star')),
    () => store.travel('undo'),
  ])
    expect(change).toThrow('Refused');
  expect([store.document, store.project, store.peek('undo'), store.peek('redo'), changes.length]).toEqual(
    before,
  );
});

test('a change that fails later is taken back without an empty step, and earlier steps stay', () => {
  const { store } = openStore();
  const { maps } = store.document;
  store.apply(changeSettings({ mode: 'edge' }));
  store.apply(changeSettings({ maps: { ...maps, invert: true } }));
  store.retract(derive({ maps }));
  expect(travelled(store, 'undo').map(({ mode }) => mode)).toEqual(['fixed']);
});

test('tasks run in turn, and one that fails is reported and stops no other', async () => {
  const status = new Status();
  const [log, error] = [[], new CodeError('script', '', [{ message: 'Oops' }])];
  void status.run(() => new Promise((resolve) => setTimeout(resolve)).then(() => log.push('first')));
  void status.run(() => Promise.reject(error));
  const exclusive = status.runExclusive(async () => {
    log.push(status.isExclusive);
    throw new Error('The caller’s');
  });
  expect(status.state).toBe('loading');
  await expect(exclusive).rejects.toThrow('The caller’s');
  await status.run(async () => log.push(status.isExclusive));
  expect([log, status.state, status.message.text]).toEqual([['first', true, false], 'error', 'Scene: Oops']);
  status.setMessage(undefined);
  expect([status.state, status.codeError]).toEqual(['ready', error]);
});
