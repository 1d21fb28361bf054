/** Asks the page for signs of life, which are its draft's id, and keeps that draft marked while none comes. */
import { removeMark, setMark } from './hang-mark.ts';

const PERIOD_MILLISECONDS = 200;

let answer: { id: string; time: number } | undefined;
let [isAsking, isMarked] = [true, true];

// The page reports storage that fails.
const ignore = (): void => {};

onmessage = ({ data }: MessageEvent<typeof answer>) => {
  answer = data!;
  if (isMarked) removeMark(answer.id).catch(ignore);
  isAsking = isMarked = false;
};

setInterval(() => {
  if (!isAsking) postMessage((isAsking = true));
  else if (!isMarked) {
    isMarked = true;
    setMark(answer!.id, answer!.time).catch(ignore);
  }
}, PERIOD_MILLISECONDS);

postMessage(isAsking);
