import { createEditor } from './editor/editor.ts';
import { Address } from './editor/project/address.ts';
import { Autosave } from './editor/project/autosave.ts';
import { standInForBlockedStorage } from './editor/project/blocked-storage.ts';
import { readUrl } from './editor/project/url.ts';
import { createGraphics, NoWebGpuError } from './editor/scene/engine.ts';
import { serveAssetsLocally } from './editor/scene/local-assets.ts';
import { examples } from './editor/state/examples.ts';
import { showApp, showStartFailure } from './editor/ui/app.tsx';
import { batchModifierKeys, redrawOnInput } from './editor/ui/inputs.ts';

async function start(): Promise<void> {
  const url = readUrl(
    location.search,
    examples.map(({ name }) => name),
  );
  serveAssetsLocally();
  standInForBlockedStorage();
  const graphics = await createGraphics(document.querySelector('#scene')!, url.quality);
  const editor = createEditor(graphics, document.createElement('canvas'));
  const autosave = new Autosave(editor);
  redrawOnInput(editor);
  batchModifierKeys();
  showApp({ editor, autosave, codeTab: url.code });

  const inspector = import('./editor/ui/inspector.tsx');
  // Babylon's Inspector shows one scene, and must close before that ends.
  let opened: { dispose(): Promise<void> } | undefined;
  editor.sync.beforeReplacing = async () => {
    await opened?.dispose();
    void editor.status.run(async () => {
      await opened?.dispose();
      opened = await (await inspector).openInspector(editor, document.querySelector('#workspace')!);
    });
  };
  await new Address(editor, autosave).open();
}

start().catch((error: Error) => showStartFailure(error.message, error instanceof NoWebGpuError));
