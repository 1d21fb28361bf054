// Editors without their pages, as the tabs of one browser. Import this first, and the editor's modules dynamically.
import { createRequire } from 'node:module';
import { jest } from '@jest/globals';
import { useScene } from './babylon.js';

/** IndexedDB's contents, by the name of a store. tests/editor/projects.test.js uses the real one. */
const stores = {};
let mapJobs;

jest.unstable_mockModule('idb-keyval', () => ({
  createStore(_, name) {
    const records = (stores[name] = new Map());
    const store = { put: (value, key) => records.set(key, value), transaction: { commit() {} } };
    return Object.assign(async (_, use) => use(store), { records });
  },
  promisifyRequest: async () => {},
  get: async (key, { records }) => records.get(key),
  getMany: async (keys, { records }) => keys.map((key) => records.get(key)),
  keys: async ({ records }) => [...records.keys()],
  set: async (key, value, { records }) => void records.set(key, value),
  del: async (key, { records }) => void records.delete(key),
  delMany: async (keys, { records }) => keys.forEach((key) => records.delete(key)),
}));
jest.unstable_mockModule('comlink', () => ({
  ...createRequire(import.meta.url)('comlink'),
  expose: (jobs) => (mapJobs = jobs),
}));
jest.unstable_mockModule('../../src/editor/scene/maps/worker-client.ts', () => ({
  withMapWorker: async (action) => action(mapJobs),
}));
jest.unstable_mockModule('../../src/editor/workers.ts', () => ({
  inImportWorker: async (action) => action((await import('../../src/editor/import/tasks.ts')).tasks),
}));
await import('../../src/editor/scene/maps/worker.ts');
const { openDocument } = await import('../../src/editor/commands.ts');
const { createEditor } = await import('../../src/editor/editor.ts');
const { Autosave } = await import('../../src/editor/project/autosave.ts');

function webLocks() {
  const held = new Set();
  return {
    // The page is as busy as can be: a request with a time limit always runs out of time.
    async request(name, { signal }, whileHeld) {
      if (signal) throw new Error('It timed out.');
      if (held.has(name)) return whileHeld(null);
      held.add(name);
      await whileHeld({ name });
      held.delete(name);
    },
    query: async () => ({ held: [...held].map((name) => ({ name })) }),
  };
}

/** Tabs have a real engine, and draw no frame. Each test has a new profile, and `reset` gives it another. */
export function useTabs() {
  const [editors, channels] = [[], []];
  const { BroadcastChannel } = globalThis;
  async function reset() {
    for (const editor of editors.splice(0)) {
      await settled(editor);
      editor.viewport.scene.dispose();
    }
    for (const channel of channels.splice(0)) channel.close();
    for (const records of Object.values(stores)) records.clear();
    navigator.locks = webLocks();
  }
  // It comes first, since the editors borrow a texture from the scene that `useScene` disposes of.
  afterEach(reset);
  const context = useScene(64);
  beforeEach(() => {
    Object.assign(globalThis, {
      requestAnimationFrame() {},
      addEventListener() {},
      removeEventListener() {},
      localStorage: { getItem: () => null, removeItem() {} },
      BroadcastChannel: function (name) {
        return channels[channels.push(new BroadcastChannel(name)) - 1];
      },
    });
    return reset();
  });

  /** Resolves to an editor, with its `autosave`, that shows an example, or nothing for `null`. */
  async function openTab(example = 'sculpt') {
    const editor = createEditor({ engine: context.engine, quality: 'low' }, {});
    editors.push(Object.assign(editor, { autosave: new Autosave(editor) }));
    if (example) await editor.status.run(() => openDocument(editor, { example }));
    return editor;
  }
  return { openTab, reset };
}

/** Waits for the editor's tasks and for its draft, and resolves to the text of its message. */
export async function settled({ status, autosave }) {
  do {
    await status.run(async () => {});
    await autosave.list();
  } while (status.isWorking);
  return status.message?.text;
}
