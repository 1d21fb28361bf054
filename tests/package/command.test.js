import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { buildEditor } from '../support/build-editor.js';

const COMMAND = 'bin/babylon-tessellation.js';
const run = (...input) =>
  spawnSync(process.execPath, [COMMAND, ...input], { encoding: 'utf8', timeout: 20_000 });

test('--help prints the usage and exits, and bad options are named', () => {
  expect(run('--help')).toMatchObject({ status: 0, stdout: expect.stringContaining('--port') });
  expect(run('--port', '70000')).toMatchObject({ status: 1, stderr: expect.stringContaining('0 to 65535') });
  expect(run('--prot')).toMatchObject({ status: 1, stderr: expect.stringMatching(/--prot[^]*Usage/) });
});

test('it serves the built editor and nothing else, and says when its port is taken', async () => {
  buildEditor();
  const server = spawn(process.execPath, [COMMAND, '--port', '0']);
  try {
    const url = new URL(/http:\S+/.exec((await once(server.stdout, 'data'))[0])[0]);
    const page = await fetch(`${url}?mode=fixed`);
    expect(page.headers.get('content-type')).toContain('text/html');
    expect(await page.text()).toContain('<canvas');
    for (const path of [
      'absent.js',
      'vendor',
      'vendor/',
      '%',
      '%00',
      '..%2f..%2fpackage.json',
      '/..%5c..%5cpackage.json',
    ])
      expect((await fetch(url + path)).status).toBe(404);
    expect(run('--port', url.port)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`Port ${url.port} is in use`),
    });
  } finally {
    server.kill();
  }
});
