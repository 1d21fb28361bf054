/** The WebGL engine, with the parts that the editor and the Inspector use. It loads only without WebGPU. */
import '@babylonjs/core/Engines/Extensions/engine.dynamicTexture.js';
import '@babylonjs/core/Engines/Extensions/engine.multiRender.js';
import '@babylonjs/core/Engines/Extensions/engine.query.js';
import '@babylonjs/core/Engines/Extensions/engine.rawTexture.js';
import '@babylonjs/core/Engines/Extensions/engine.readTexture.js';

export { Engine } from '@babylonjs/core/Engines/engine.js';
