import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import serveStatic from 'serve-static';

/** Serves a static site on loopback, under the path `base`. Resolves to the server once it listens. */
export async function serveFolder(folder, port = 0, base = '/') {
  if (!existsSync(join(folder, 'index.html')))
    throw new Error(`${folder} is not built. Run \`npm run build\`.`);
  // npm gives every installed file one date, so a date and a size cannot tell two versions apart.
  const serve = serveStatic(folder, { redirect: false, etag: false, lastModified: false });
  const server = createServer((request, response) => {
    const notFound = () => response.writeHead(404).end('Not found');
    if (!request.url.startsWith(base)) return notFound();
    request.url = request.url.slice(base.length - 1);
    serve(request, response, notFound);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return server;
}
