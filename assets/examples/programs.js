// The build gives each of these as the text of a Playground program: see scripts/example-programs.js.
import * as boulders from './boulders.scene.js';
import * as cobblestones from './cobblestones.scene.js';
import * as fur from './fur.scene.js';
import * as lowPoly from './low-poly.scene.js';
import * as mountains from './mountains.scene.js';
import * as ocean from './ocean.scene.js';
import * as planet from './planet.scene.js';
import * as rain from './rain.scene.js';
import * as rock from './rock.scene.js';
import * as sculpt from './sculpt.scene.js';
import * as snow from './snow.scene.js';
import * as splat from './splat.scene.js';
import * as star from './star.scene.js';
import * as starfish from './starfish.scene.js';
import * as tentacle from './tentacle.scene.js';
import * as terrain from './terrain.scene.js';
import * as world from './world.scene.js';

export default {
  boulders,
  cobblestones,
  fur,
  lowPoly,
  mountains,
  ocean,
  planet,
  rain,
  rock,
  sculpt,
  snow,
  splat,
  star,
  starfish,
  tentacle,
  terrain,
  world,
};
