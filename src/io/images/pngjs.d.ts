declare module 'pngjs/browser.js' {
  const pngjs: {
    PNG: { sync: { read(bytes: Uint8Array): { width: number; height: number; data: Uint8Array } } };
  };
  export default pngjs;
}
