/** A page of the benchmark. It measures two rows of "Compare all", Edge length and Adaptive, on the editor's examples. */
import type { EqualImages } from '../bench/scenes/measurement.ts';
import { openExample } from './commands.ts';
import { trianglesOf } from './comparison/costs.ts';
import { matchTriangles, withError } from './comparison/equal-triangles.ts';
import { measureErrors } from './comparison/errors.ts';
import { withReference } from './comparison/reference.ts';
import { TechniqueRenderer } from './comparison/renderer.ts';
import { createEditor, type Editor } from './editor.ts';
import { createGraphics } from './scene/engine.ts';
import type { EditorDocument } from '../io/project/document.ts';
import { examples } from './state/examples.ts';
import type { ModeName } from '../io/project/modes.ts';

/** An example plays for this many frames first, so that there are rings on the pond and tracks in the snow. */
const FRAMES = 20;
const FRAME_MILLISECONDS = 100;

async function play(
  { graphics: { engine }, status, viewport }: Editor,
  renderer: TechniqueRenderer,
): Promise<void> {
  for (let frame = 0; frame < FRAMES || !viewport.isSettled(); frame++) {
    if (status.message) throw new Error(status.message.text);
    engine.getDeltaTime = () => (frame < FRAMES ? FRAME_MILLISECONDS : 0);
    engine.beginFrame();
    viewport.draw();
    engine.endFrame();
    await renderer.idle();
  }
}

async function compare(
  renderer: TechniqueRenderer,
  document: EditorDocument,
): Promise<Omit<EqualImages, 'title'>> {
  // Neither row smooths its patches.
  const reference = await withReference(renderer, document, 'flat', (technique) =>
    renderer.capture(technique),
  );
  const measure = (settings: EditorDocument, mode: ModeName): Promise<EqualImages['edge']> =>
    renderer.withTechnique(settings, mode, async (technique) => {
      const { imageError } = measureErrors(await renderer.capture(technique), reference);
      return { triangles: trianglesOf(technique), imageError };
    });
  const edge = await measure(document, 'edge');
  const { errorPixels } = await matchTriangles(renderer, document, edge.triangles);
  return { edge, adaptive: await measure(withError(document, errorPixels), 'adaptive'), errorPixels };
}

/** Below a `scale` of 1, the picture is smaller. */
async function compareExamples(scale: number, names?: string[]): Promise<EqualImages[]> {
  const canvas = document.body.appendChild(document.createElement('canvas'));
  const [width, height] = [1280, 720].map((side) => Math.round(side * Math.sqrt(scale)));
  canvas.style.cssText = `position: fixed; inset: 0; width: ${width}px; height: ${height}px`;
  const editor = createEditor(await createGraphics(canvas), document.createElement('canvas'));
  // This page draws the frames itself.
  editor.frames.invalidate = () => {};
  const rows: EqualImages[] = [];
  for (const example of examples.filter(({ name }) => names?.includes(name) ?? true)) {
    await openExample(editor, example);
    const renderer = new TechniqueRenderer(editor.viewport, new AbortController().signal);
    await play(editor, renderer);
    // Isolines take their density from edge length in both modes.
    if (!editor.sync.content!.parts.some(({ scripted }) => scripted?.isolines))
      rows.push({ title: example.title, ...(await compare(renderer, editor.store.document!)) });
    renderer.dispose();
  }
  return rows;
}

Object.assign(globalThis, { compareExamples });
