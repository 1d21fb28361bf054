import { PointerEventTypes } from '@babylonjs/core/Events/pointerEvents.js';
import { Plane } from '@babylonjs/core/Maths/math.plane.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { Scene } from '@babylonjs/core/scene.js';

const directions: Record<string, [right: number, ahead: number]> = {
  KeyW: [0, 1],
  KeyS: [0, -1],
  KeyA: [-1, 0],
  KeyD: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
};

/** Whatever has a use of its own for letters or arrows. A button, which keeps the focus after a click, has none. */
const TAKES_KEYS = [
  'input:not([type=checkbox]), textarea, select, dialog',
  '[contenteditable], [role=textbox], [role=dialog]',
  '[role=menu], [role=listbox], [role=tree]',
  '[role=combobox][aria-expanded=true], [role=slider]',
  '[role=separator], [role=tablist], [role=radiogroup]',
].join();

/** Where the user wants to go: along the keys held, as the camera sees them, or at the last click. */
export class Steering {
  /** Whether the user has taken over. */
  active = false;
  private readonly held = new Set<string>();
  private clicked?: Vector3;
  /** The height at which a click meets the ground: that of what is steered. */
  level = 0;
  private readonly listening = new AbortController();

  constructor(private readonly scene: Scene) {
    const options = { capture: true, signal: this.listening.signal };
    addEventListener('keydown', (event) => this.press(event), options);
    addEventListener('keyup', ({ code }) => this.held.delete(code), options);
    addEventListener('blur', () => this.held.clear(), { ...options, capture: false });
    const observer = scene.onPointerObservable.add(() => this.click(), PointerEventTypes.POINTERTAP);
    this.listening.signal.addEventListener('abort', () => observer.remove());
    scene.onDisposeObservable.addOnce(() => this.dispose());
  }

  targetFrom(position: Vector3): Vector3 {
    const right = this.scene.activeCamera!.getDirection(Vector3.Right());
    const ahead = right.cross(Vector3.Up());
    return [...this.held].reduce(
      (target, key) => target.add(right.scale(directions[key][0])).add(ahead.scale(directions[key][1])),
      this.clicked ?? position,
    );
  }

  dispose(): void {
    this.listening.abort();
  }

  private press(event: KeyboardEvent): void {
    if (!(event.code in directions) || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target instanceof Element && event.target.closest(TAKES_KEYS)) return;
    // The arrows would also turn the camera, or scroll the page.
    event.stopPropagation();
    event.preventDefault();
    this.held.add(event.code);
    this.clicked = undefined;
    this.active = true;
  }

  private click(): void {
    const { scene } = this;
    const ray = scene.createPickingRay(scene.pointerX, scene.pointerY, null, null);
    const distance = ray.intersectsPlane(new Plane(0, 1, 0, -this.level));
    if (distance === null) return;
    this.clicked = ray.origin.add(ray.direction.scale(distance));
    this.active = true;
  }
}
