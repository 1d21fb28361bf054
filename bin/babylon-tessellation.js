#!/usr/bin/env node
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { serveFolder } from './serve-folder.js';

const USAGE = `Usage: babylon-tessellation [--port <number>]
       babylon-tessellation bake MODEL... -o FILE|FOLDER [options]

Serves the tessellation editor to this computer alone. \`bake\` writes displaced models
instead: see \`babylon-tessellation bake --help\`.

  -p, --port <number>  The port to listen on: 8080 by default, or 0 for any free one
  -h, --help           Print this and exit`;

async function bake(args) {
  const url = new URL('../dist/lib/cli/main.js', import.meta.url);
  if (!existsSync(url)) throw new Error('The library is not built. Run `npm run build:lib`.');
  // A reader that has had enough, such as `head`, is no reason to stop.
  process.stdout.on('error', () => {});
  process.exitCode = await (await import(url)).main(args);
}

async function serve() {
  const options = {
    port: { type: 'string', short: 'p', default: '8080' },
    help: { type: 'boolean', short: 'h' },
  };
  const { port, help } = parseArgs({ options }).values;
  if (help) return console.log(USAGE);
  if (!/^\d+$/.test(port) || port > 65_535)
    throw new Error(`--port is "${port}". Use a number from 0 to 65535.`);

  const folder = fileURLToPath(new URL('../dist/editor', import.meta.url));
  const server = await serveFolder(folder, Number(port)).catch((error) => {
    const cause = { EADDRINUSE: 'is in use', EACCES: 'needs more privileges' }[error.code];
    throw cause
      ? new Error(`Port ${port} ${cause}. Choose another with --port, or any free one with --port 0.`)
      : error;
  });
  console.log(`The editor is at http://localhost:${server.address().port}/ (Ctrl+C stops it)`);
}

const [command, ...args] = process.argv.slice(2);
(command === 'bake' ? bake(args) : serve()).catch((error) => {
  console.error(error.code?.startsWith('ERR_PARSE_ARGS') ? `${error.message}\n\n${USAGE}` : error.message);
  process.exitCode = 1;
});
