import { factorColors } from '../../babylon/debug-views.ts';
import { hasCode } from '../state/code.ts';
import type { Editor } from '../editor.ts';
import { gallery } from './gallery-entries.ts';
import { modes, type ModeName } from '../state/modes.ts';
import { writeUrl } from '../project/url.ts';
import { element, setText } from './elements.ts';

const count = (triangles?: number): string => triangles?.toLocaleString('en') ?? '';

function sideLabel(mode: ModeName, triangles?: number, lines?: number): string {
  const counts = [
    (lines ? triangles : triangles !== undefined) && `${count(triangles)} triangles`,
    lines && `${count(lines)} line segments`,
  ];
  return [modes[mode].label, ...counts.filter(Boolean)].join('\n');
}

/** What to look at, for as long as the scene is the built-in one. */
function captionOf({ document, content }: Editor): string {
  if (hasCode(document!.code)) return '';
  const shown = Object.values(gallery)
    .flat()
    .find(({ example, mode }) => example.description === content!.caption && mode === document!.mode);
  return shown?.description ?? content!.caption;
}

/** Keeps the page's labels, message, state and address true to the editor. */
export function showStatus(editor: Editor): void {
  const [triangles, leftLabel, rightLabel, caption, legend, notice, message] = [
    'triangles',
    'left-label',
    'right-label',
    'caption',
    'legend',
    'notice',
    'message',
  ].map((id) => element(id));

  factorColors.forEach((color, bin) => {
    const swatch = legend.appendChild(document.createElement('span'));
    swatch.textContent = bin === 0 ? '1' : `≤${2 ** bin}`;
    swatch.style.borderColor = color;
  });
  element('dismiss').addEventListener('click', () => editor.setMessage(undefined));

  const refresh = (): void => {
    document.body.dataset.state = editor.state;
    notice.hidden = !editor.message;
    setText(message, editor.message?.text ?? '');
    if (!editor.document) return;

    const { mode, comparedMode, debugView, freezeCamera } = editor.document;
    const { current, compared } = editor.viewport.triangles;
    const { lines } = editor.viewport;
    const countsLines = !current && !!lines.current;
    setText(triangles, count(countsLines ? lines.current : current));
    setText(element('counted'), countsLines ? 'segments' : 'triangles');
    setText(leftLabel, sideLabel(comparedMode, compared, lines.compared));
    setText(rightLabel, sideLabel(mode, current, lines.current) + (freezeCamera ? '\nCamera frozen' : ''));
    setText(caption, captionOf(editor));
    legend.hidden = debugView !== 'factors';

    const search = writeUrl(location.search, editor.document);
    if (search !== location.search) history.replaceState(history.state, '', search + location.hash);
  };
  editor.onChanged.add(refresh);
  editor.viewport.scene.getEngine().onEndFrameObservable.add(refresh);
}

/** Replaces the editor with the reason it cannot start. */
export function showStartFailure(reason: string, lacksWebGpu: boolean): void {
  document.body.dataset.state = 'error';
  const message = element('message');
  message.textContent = reason;
  element('notice').hidden = false;
  if (!lacksWebGpu) return;
  element('no-webgpu-reason').replaceWith(message);
  element('workspace').hidden = true;
  element('no-webgpu').hidden = false;
}
