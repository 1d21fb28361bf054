import type { AnimationGroup } from '@babylonjs/core/Animations/animationGroup.js';

/** Plays one of an opened model's animations by the editor's clock, which the user can pause. */
export class Player {
  private group?: AnimationGroup;

  get isOn(): boolean {
    return this.group !== undefined;
  }

  /** Without a group, the model goes back to its rest pose. */
  choose(group: AnimationGroup | undefined, seconds: number): void {
    if (group === this.group) return;
    for (const animatable of this.group?.animatables ?? []) animatable.reset();
    this.group?.stop();
    this.group = group?.start().pause();
    this.goTo(seconds);
  }

  goTo(seconds: number): void {
    const { group } = this;
    const rate = group?.targetedAnimations[0]?.animation.framePerSecond ?? 0;
    group?.goToFrame(group.from + ((seconds * rate) % (group.to - group.from) || 0));
  }
}
