import { deviceOf } from '../../babylon/internals.ts';
import { adapterName, SOFTWARE_NOTICE } from '../../bench/adapter.ts';
import { isSoftware } from '../../core/gpu/software.ts';
import type { EditorDocument } from '../state/document.ts';
import type { Editor } from '../editor.ts';
import { modeNames, modes } from '../state/modes.ts';
import { hasTimestamps, measureCosts } from './costs.ts';
import { imageDifference, shapeDifference } from './difference.ts';
import { coverage, measureErrors, type Shot } from './errors.ts';
import { seatReference, type Surface } from './reference.ts';
import type { Results } from './results.ts';
import { Studio, type Sitter } from './studio.ts';

/** The techniques, and the reference's own row. */
export const ROW_COUNT = modeNames.length + 1;
/** Errors are measured at full size, but only pictures this wide are kept. */
const PICTURE_WIDTH = 1000;
/** The depth error that is painted hottest, as a share of the subject's distance. */
const FULL_DEPTH_SHARE = 0.04;

function toPicture(rgba: Uint8ClampedArray, { width, height }: Shot): HTMLCanvasElement {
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

function timingNotice(studio: Studio): string | undefined {
  if (!hasTimestamps(studio)) return 'This device has no timestamp queries, so nothing was timed.';
  return isSoftware(deviceOf(studio.engine).adapterInfo) ? SOFTWARE_NOTICE : undefined;
}

export interface Request {
  surface: Surface;
  signal: AbortSignal;
  /** Called once the reference is known, and after each row. */
  onProgress(results: Results): void;
}

/** Measures every mode from the current camera. Run it through `editor.hold`. It rejects when cancelled. */
export async function compareAll(editor: Editor, { surface, signal, onProgress }: Request): Promise<void> {
  const { subject, viewport } = editor;
  if (!subject || !editor.document) throw new Error('There is no model to compare. Open one first.');
  const settings: EditorDocument = { ...editor.document, debugView: 'shaded', freezeCamera: false };
  const studio = new Studio(viewport, subject, signal);
  try {
    const [reference, description] = await seatReference(
      studio,
      settings,
      surface,
      async (sitter, words) => [await studio.shoot(sitter), words] as const,
    );
    const { pixels, meanDepth } = coverage(reference);
    if (pixels === 0) throw new Error('The model is out of view. Point the camera at it and compare again.');
    const results: Results = {
      subject: subject.title,
      adapter: adapterName(deviceOf(studio.engine).adapterInfo),
      timingNotice: timingNotice(studio),
      reference: description,
      width: reference.width,
      height: reference.height,
      coveredPixels: pixels,
      fullDepthError: Number((FULL_DEPTH_SHARE * meanDepth).toPrecision(1)),
      rows: [],
    };
    onProgress(results);

    const addRow = async (label: string, sitter: Sitter): Promise<void> => {
      const shot = await studio.shoot(sitter);
      results.rows.push({
        label,
        ...(await measureCosts(studio, sitter)),
        ...measureErrors(shot, reference),
        pictures: {
          rendered: toPicture(shot.color, shot),
          shape: toPicture(shapeDifference(shot, reference, results.fullDepthError), shot),
          image: toPicture(imageDifference(shot, reference), shot),
        },
      });
      onProgress(results);
    };
    for (const mode of modeNames)
      await studio.seat(settings, mode, (sitter) => addRow(modes[mode].label, sitter));
    // Built anew and last, so that anything which drifted during the run shows as an error in this row.
    await seatReference(studio, settings, surface, (sitter) => addRow('Reference', sitter));
  } finally {
    studio.dispose();
  }
}
