/** All that the Playground's `BABYLON` has. It is large, so only a script that needs it downloads it. */
import * as core from '@babylonjs/core';
import * as GUI from '@babylonjs/gui';
import * as loaders from '@babylonjs/loaders';
import * as materials from '@babylonjs/materials';
import * as serializers from '@babylonjs/serializers';

export const BABYLON = { ...serializers, ...materials, ...loaders, ...core, GUI };
