import { DecoderWorkerFunction } from '@babylonjs/core/Meshes/Compression/dracoCompressionWorker.js';

DecoderWorkerFunction();
// Babylon listens for errors, but decodes inside a promise. Damaged data would leave it waiting for ever.
onunhandledrejection = (event) => {
  event.preventDefault();
  throw new Error('its Draco data is damaged');
};
