import { usePolled } from '../../../inspector/use-polled.ts';
import type { Editor } from '../../editor.ts';

export const FRAME_RATE_HELP = 'The editor draws only while something changes. Orbit to see its frame rate.';

export function useFrameRate({ frames }: Editor): string {
  const [text] = usePolled(() => {
    const rate = frames.framesPerSecond;
    return [frames.isIdle ? 'Idle' : rate ? `${rate.toFixed(rate < 10 ? 1 : 0)} fps` : 'Drawing'];
  });
  return text;
}
