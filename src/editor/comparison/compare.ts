import { deviceOf } from '../../babylon/compat/engine.ts';
import { adapterName, SOFTWARE_NOTICE } from '../../bench/adapter.ts';
import { isSoftware } from '../../core/gpu/software.ts';
import type { EditorDocument } from '../../io/project/document.ts';
import type { Editor } from '../editor.ts';
import { modeNames, modes } from '../../io/project/modes.ts';
import { hasTimestamps, measureCosts } from './costs.ts';
import { imageDifference, shapeDifference } from './difference.ts';
import { describeMatch, matchTriangles, withError } from './equal-triangles.ts';
import { coverage, measureErrors, type Frame } from './errors.ts';
import { withReference, type Surface } from './reference.ts';
import type { Results } from './results.ts';
import { TechniqueRenderer, type Technique } from './renderer.ts';

/** The techniques, and the reference's own row. */
export const ROW_COUNT = modeNames.length + 1;
/** Errors are measured at full size, but only pictures this wide are kept. */
const PICTURE_WIDTH = 1000;
/** The depth error that is painted hottest, as a share of the scene's distance. */
const FULL_DEPTH_SHARE = 0.04;

function toPicture(rgba: Uint8ClampedArray, { width, height }: Frame): HTMLCanvasElement {
  const whole = new OffscreenCanvas(width, height);
  whole.getContext('2d')!.putImageData(new ImageData(rgba as ImageDataArray, width, height), 0, 0);
  const scale = Math.min(PICTURE_WIDTH / width, 1);
  const picture = document.createElement('canvas');
  [picture.width, picture.height] = [Math.round(scale * width), Math.ceil(scale * height)];
  const context = picture.getContext('2d')!;
  context.imageSmoothingQuality = 'high';
  context.drawImage(whole, 0, 0, picture.width, picture.height);
  return picture;
}

function timingNotice(renderer: TechniqueRenderer): string | undefined {
  if (!hasTimestamps(renderer)) return 'This device has no timestamp queries, so nothing was timed.';
  return isSoftware(deviceOf(renderer.engine).adapterInfo) ? SOFTWARE_NOTICE : undefined;
}

export interface Request {
  surface: Surface;
  signal: AbortSignal;
  /** Called once the reference is known, and after each row. */
  onProgress(results: Results): void;
}

/** Measures every mode from the current camera. Run it through `status.runExclusive`. It rejects when cancelled. */
export async function compareAll(editor: Editor, { surface, signal, onProgress }: Request): Promise<void> {
  const [{ viewport }, { content }] = [editor, editor.sync];
  if (!content || !editor.store.document) throw new Error('There is no model to compare. Open one first.');
  const settings: EditorDocument = { ...editor.store.document, debugView: 'shaded', freezeCamera: false };
  const renderer = new TechniqueRenderer(viewport, signal);
  try {
    const [reference, description] = await withReference(
      renderer,
      settings,
      surface,
      async (technique, words) => [await renderer.capture(technique), words] as const,
    );
    const { pixels, meanDepth } = coverage(reference);
    if (pixels === 0) throw new Error('The model is out of view. Point the camera at it and compare again.');
    const results: Results = {
      model: content.title,
      adapter: adapterName(deviceOf(renderer.engine).adapterInfo),
      timingNotice: timingNotice(renderer),
      reference: description,
      width: reference.width,
      height: reference.height,
      coveredPixels: pixels,
      fullDepthError: Number((FULL_DEPTH_SHARE * meanDepth).toPrecision(1)),
      rows: [],
    };
    onProgress(results);

    const addRow = async (label: string, technique: Technique): Promise<void> => {
      const frame = await renderer.capture(technique);
      results.rows.push({
        label,
        ...(await measureCosts(renderer, technique)),
        ...measureErrors(frame, reference),
        pictures: {
          rendered: toPicture(frame.color, frame),
          shape: toPicture(shapeDifference(frame, reference, results.fullDepthError), frame),
          image: toPicture(imageDifference(frame, reference), frame),
        },
      });
      onProgress(results);
    };
    for (const mode of modeNames) {
      let document = settings;
      if (mode === 'adaptive') {
        const { triangles } = results.rows.find(({ label }) => label === modes.edge.label)!;
        const match = await matchTriangles(renderer, settings, triangles);
        document = withError(settings, match.errorPixels);
        results.adaptive = describeMatch(match);
      }
      let isBuilt = false;
      await renderer
        .withTechnique(
          document,
          mode,
          (technique) => ((isBuilt = true), addRow(modes[mode].label, technique)),
        )
        .catch((error: Error) => {
          // Not every material of a script's can take parallax, which must not cost the other rows.
          if (isBuilt || !modes[mode].parallax) throw error;
          results.reference = `${description} The parallax modes are left out. ${error.message}`;
        });
    }
    // Built anew and last, so that anything which drifted during the run shows as an error in this row.
    await withReference(renderer, settings, surface, (technique) => addRow('Reference', technique));
  } finally {
    renderer.dispose();
  }
}
