import { Editor } from './editor/editor.ts';
import { examples } from './editor/state/examples.ts';
import { connectExport } from './editor/ui/export/buttons.ts';
import { serveAssetsLocally } from './editor/scene/local-assets.ts';
import { CodePane } from './editor/ui/code/code-pane.ts';
import { element } from './editor/ui/elements.ts';
import { showGallery } from './editor/ui/gallery.ts';
import { showGraphicsStatus } from './editor/ui/graphics-status.ts';
import { headerButton } from './editor/ui/header.ts';
import { connectFiles, connectRedraws } from './editor/ui/inputs.ts';
import { connectProject } from './editor/ui/project-buttons.ts';
import { connectKeys } from './editor/ui/shortcuts.ts';
import { connectSplit } from './editor/ui/split-control.ts';
import { showStartFailure, showStatus } from './editor/ui/status.ts';
import { connectTheme } from './editor/ui/theme.ts';
import { Autosave } from './editor/project/autosave.ts';
import { followLinks, openFirstProject } from './editor/project/first-project.ts';
import { readUrl } from './editor/project/url.ts';
import { createGraphics, NoWebGpuError } from './editor/scene/engine.ts';
import { Viewport } from './editor/scene/viewport.ts';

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
    async () => (await import('./editor/ui/comparison/dialog.ts')).showComparison(editor),
  );
  const benchmark = headerButton('Benchmark', 'Time the passes on your GPU', async () =>
    (await import('./editor/ui/benchmark.ts')).showBenchmark(),
  );
  showGraphicsStatus(editor, [comparison, benchmark]);

  const inspector = import('./editor/ui/inspector.tsx');
  void openFirstProject(editor, autosave, url);
  await editor.run(async () => (await inspector).openInspector(editor, element('workspace')));
}

start().catch((error: Error) => showStartFailure(error.message, error instanceof NoWebGpuError));
