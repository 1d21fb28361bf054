import { Tools } from '@babylonjs/core/Misc/tools.js';

// The Inspector's grid fades out through a picture on Babylon's host. One opaque pixel stands in for it.
const OPAQUE_PIXEL =
  'data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4XmP4DwABAQEAJwnd2gAAAABJRU5ErkJggg==';

/** Points Babylon at the copies in `vendor/` of what it would fetch from a CDN. */
export function serveAssetsLocally(): void {
  const vendor = new URL('vendor/', document.baseURI).href;
  Tools.ScriptBaseUrl = vendor;
  Tools.PreprocessUrl = (url) => {
    if (!url.startsWith('https://')) return url;
    if (url.endsWith('/gif.worker.js')) return `${vendor}gif.worker.js`;
    return url.endsWith('/backgroundGround.png') ? OPAQUE_PIXEL : url;
  };
}
