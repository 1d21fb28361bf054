const SLICE_MILLISECONDS = 2;

/** From this size on, preparing or copying a mesh in one go would hold up a page for a few frames. Node has no page. */
export const isLarge = (triangles: number): boolean => triangles >= 30_000 && typeof Worker !== 'undefined';

/** Unlike a timer, a message is not delayed in a hidden tab. */
export function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(undefined);
  });
}

/** Takes all the steps, and lets frames be drawn in between. */
export async function inSlices(steps: Iterator<void>): Promise<void> {
  for (let start = performance.now(); !steps.next().done;) {
    if (performance.now() - start < SLICE_MILLISECONDS) continue;
    await nextTask();
    start = performance.now();
  }
}
