import { Editor } from './editor/editor.ts';
import { examples } from './editor/examples/index.ts';
import { connectExport } from './editor/export/buttons.ts';
import { serveAssetsLocally } from './editor/local-assets.ts';
import { CodePane } from './editor/page/code-pane.ts';
import { element } from './editor/page/elements.ts';
import { showGallery } from './editor/page/gallery.ts';
import { showGraphicsStatus } from './editor/page/graphics-status.ts';
import { headerButton } from './editor/page/header.ts';
import { connectFiles, connectRedraws } from './editor/page/inputs.ts';
import { connectProject } from './editor/page/project-buttons.ts';
import { connectKeys } from './editor/page/shortcuts.ts';
import { connectSplit } from './editor/page/split-control.ts';
import { showStartFailure, showStatus } from './editor/page/status.ts';
import { connectTheme } from './editor/page/theme.ts';
import { Autosave } from './editor/project/autosave.ts';
import { followLinks, openFirstProject } from './editor/project/first-project.ts';
import { readUrl } from './editor/url.ts';
import { createGraphics, NoWebGpuError } from './editor/viewport/engine.ts';
import { Viewport } from './editor/viewport/viewport.ts';

async function start(): Promise<void> {
  const url = readUrl(
    location.search,
    examples.map(({ name }) => name),
  );
  connectTheme();
  serveAssetsLocally();
  const graphics = await createGraphics(element('scene'), url.quality);
  const editor = new Editor(graphics, new Viewport(graphics, element('split-picture')), url.view);
  for (const connect of [
    showStatus,
    connectSplit,
    connectKeys,
    connectFiles,
    connectRedraws,
    connectProject,
    followLinks,
  ])
    connect(editor);
  const autosave = new Autosave(editor);
  new CodePane(editor, autosave, url.code);
  element('examples').addEventListener('click', () => void showGallery(editor, autosave));
  connectExport(editor);
  const comparison = headerButton(
    'Compare all…',
    'Measure the cost and error of every technique from this camera',
    async () => (await import('./editor/comparison/index.ts')).showComparison(editor),
  );
  const benchmark = headerButton('Benchmark', 'Time the passes on your GPU', async () =>
    (await import('./editor/page/benchmark.ts')).showBenchmark(),
  );
  showGraphicsStatus(editor, [comparison, benchmark]);

  const inspector = import('./editor/page/inspector.tsx');
  void openFirstProject(editor, autosave, url);
  await editor.run(async () => (await inspector).openInspector(editor, element('workspace')));
}

start().catch((error: Error) => showStartFailure(error.message, error instanceof NoWebGpuError));
