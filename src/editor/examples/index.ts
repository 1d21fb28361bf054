import { cobblestones } from './cobblestones.ts';
import type { Example } from './example.ts';
import { lowPoly } from './low-poly.ts';
import { rock } from './rock.ts';
import { snow } from './snow.ts';
import { star } from './star.ts';
import { terrain } from './terrain.ts';

export type * from './example.ts';
export { applyFraming, frameModel } from './stage/framing.ts';
export { Stage } from './stage/stage.ts';

/** The first is the default. */
export const examples: Example[] = [cobblestones, rock, terrain, lowPoly, star, snow];
