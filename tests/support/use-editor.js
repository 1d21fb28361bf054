import { decode } from 'fast-png';
import { buildEditor } from './build-editor.js';
import { launchEditor } from './editor.js';

/** Returns a function that opens the built editor. A console error or an outside request fails the test. */
export function useEditor() {
  const pages = [];
  let app;
  beforeAll(async () => {
    buildEditor();
    app = await launchEditor();
  });
  afterEach(async () => {
    const opened = pages.splice(0);
    for (const { page } of opened) await page.context().close();
    expect(opened.flatMap(({ faults }) => faults)).toEqual([]);
  });
  afterAll(() => app?.close());
  return async (...input) => pages[pages.push(await app.open(...input)) - 1];
}

/** Like `useEditor`, but a file's tests share one page, whose shaders are so compiled once. It returns that page's getter. */
export function useSharedEditor(...input) {
  let app, editor;
  beforeAll(async () => {
    buildEditor();
    app = await launchEditor();
    editor = await app.open(...input);
  }, 400_000);
  afterEach(() => expect(editor.faults.splice(0)).toEqual([]));
  afterAll(() => app?.close());
  return () => editor;
}

/** The share of pixels that differ visibly between two PNGs, within a range of their width. */
export function changedShare(before, after, [from, to] = [0, 1]) {
  const [a, b] = [decode(before), decode(after)];
  let [changed, all] = [0, 0];
  const [first, second] = [a.data, b.data];
  for (let pixel = 0; pixel < a.width * a.height; pixel++) {
    const across = (pixel % a.width) / a.width;
    if (across < from || across >= to) continue;
    const [i, j] = [a.channels * pixel, b.channels * pixel];
    const differs = (k) => first[i + k] - second[j + k] > 12 || second[j + k] - first[i + k] > 12;
    if (differs(0) || differs(1) || differs(2)) changed++;
    all++;
  }
  return changed / all;
}
