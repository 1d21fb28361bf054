import { element } from '../elements.ts';

/** Below this window width the pane starts closed. */
const NARROW_WINDOW = 1000;
const LEAST_WIDTH = 300;
/** What the scene and the Inspector keep. */
const LEAST_REST = 560;
const KEY_STEPS: Record<string, number> = { ArrowLeft: -24, ArrowRight: 24 };

/** Whether the code pane is open, and how wide. */
export class CodeLayout {
  private readonly pane = element('code-pane');
  private readonly button = element('code-toggle');
  private readonly handle = element('code-handle');

  constructor(
    startsOpen = innerWidth >= NARROW_WINDOW,
    private readonly onToggle: () => void,
  ) {
    const { pane, button, handle } = this;
    this.show(startsOpen);
    button.addEventListener('click', () => (this.isOpen = !this.isOpen));
    handle.addEventListener('pointerdown', (event) => handle.setPointerCapture(event.pointerId));
    handle.addEventListener('pointermove', (event) => {
      if (handle.hasPointerCapture(event.pointerId)) this.resize(event.clientX);
    });
    handle.addEventListener('keydown', ({ key }) => {
      if (Object.hasOwn(KEY_STEPS, key)) this.resize(pane.offsetWidth + KEY_STEPS[key]);
    });
    new ResizeObserver(
      () => (handle.ariaValueNow = ((100 * pane.offsetWidth) / innerWidth).toFixed(0)),
    ).observe(pane);
  }

  get isOpen(): boolean {
    return !this.pane.hidden;
  }

  set isOpen(isOpen: boolean) {
    if (isOpen === this.isOpen) return;
    if (this.pane.contains(document.activeElement)) this.button.focus();
    this.show(isOpen);
    this.onToggle();
  }

  private show(isOpen: boolean): void {
    this.pane.hidden = !isOpen;
    this.button.ariaPressed = String(isOpen);
  }

  private resize(width: number): void {
    this.pane.style.width = `max(min(${width}px, 100vw - ${LEAST_REST}px), ${LEAST_WIDTH}px)`;
  }
}
