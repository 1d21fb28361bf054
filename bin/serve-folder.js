import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join, normalize } from 'node:path';

const TYPES = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.wasm': 'application/wasm',
};

/** Serves a static site on loopback, under the path `base`. Resolves to the server once it listens. */
export async function serveFolder(folder, port = 0, base = '/') {
  if (!existsSync(join(folder, 'index.html')))
    throw new Error(`${folder} is not built. Run \`npm run build\`.`);
  async function respond({ url }, response) {
    const { pathname } = new URL(url, 'http://localhost');
    if (!pathname.startsWith(base)) throw new Error('Outside the site');
    // From the root, `..` leads nowhere.
    const file = join(
      folder,
      normalize(`/${decodeURIComponent(pathname.slice(base.length)) || 'index.html'}`),
    );
    const body = await readFile(file);
    response.writeHead(200, { 'content-type': TYPES[extname(file)] ?? 'application/octet-stream' }).end(body);
  }
  const server = createServer((request, response) =>
    respond(request, response).catch(() => response.writeHead(404).end('Not found')),
  );
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return server;
}
