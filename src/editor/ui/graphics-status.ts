import type { Editor } from '../editor.ts';
import { openDialog } from './dialog.ts';
import { create, element } from './elements.ts';

const FALLBACK =
  'The editor runs on WebGL 2, and tessellates on the CPU, once the camera has come to rest. Shader hooks, tracks ' +
  'in snow, parallax, Compare all and the benchmark are off.';

function explain(reason: string): void {
  const advice = [...element('no-webgpu').querySelectorAll('[data-advice]')].map((node) =>
    node.cloneNode(true),
  );
  openDialog('Running without WebGPU').body.append(create('p', {}, `${reason} ${FALLBACK}`), ...advice);
}

/** Tells the user of a lost device, and that WebGPU is missing. Without it, `computing` are disabled. */
export function showGraphicsStatus(editor: Editor, computing: HTMLButtonElement[]): void {
  const engine = editor.viewport.scene.getEngine();
  engine.onContextLostObservable.add(() => editor.warn(['The GPU was reset. Waiting for it to come back…']));
  engine.onContextRestoredObservable.add(() =>
    editor.warn(['The GPU was reset, and the scene has been restored.']),
  );

  const reason = editor.withoutWebGpu;
  if (!reason) return;
  for (const button of computing)
    Object.assign(button, {
      disabled: true,
      title: `This needs WebGPU: it times compute shaders. ${reason}`,
    });
  const badge = create(
    'button',
    { id: 'fallback', title: `${reason} ${FALLBACK}`, onclick: () => explain(reason) },
    'WebGL 2',
  );
  element('count').after(badge);
}
