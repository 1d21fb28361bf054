import { createServer } from 'node:http';
import { encode } from 'fast-png';
import { HeightField, TessellatedMesh } from '../../src/babylon/index.ts';
import { useScene } from '../support/babylon.js';
import { fixed } from '../support/meshes.js';

const context = useScene();
const requests = [];
/** `/N.png` has that grey everywhere. */
const server = createServer(({ url }, response) => {
  requests.push(url);
  const grey = parseInt(url.slice(1));
  if (url === '/page.png') response.setHeader('content-type', 'text/html').end('<!doctype html>');
  else if (Number.isNaN(grey)) response.writeHead(404).end();
  else response.end(encode({ width: 2, height: 2, channels: 1, data: new Uint8Array(4).fill(grey) }));
});
beforeAll(() => new Promise((resolve) => server.listen(0, '127.0.0.1', resolve)));
beforeEach(() => (requests.length = 0));
afterAll(() => server.close().closeAllConnections());

const urlOf = (name) => `http://127.0.0.1:${server.address().port}/${name}.png`;
const by = (name, more) => ({ displacement: { map: urlOf(name), scale: 1, ...more } });
const create = (name, more) =>
  TessellatedMesh.create(context.ground(), { density: fixed(2), ...by(name, more) });

async function heightOf(surface) {
  await context.render();
  return (await surface.read()).positions[1];
}

test('meshes that name one URL share its download and its field, until the last has gone', async () => {
  const surfaces = [...(await Promise.all([create(51), create(51)])), await create(51, { mask: urlOf(51) })];
  const fields = new Set(surfaces.map(({ settings }) => settings.displacement.map));
  expect([requests, fields.size]).toEqual([['/51.png'], 1]);
  expect([...fields][0]).toBeInstanceOf(HeightField);
  expect([await heightOf(surfaces[0]), await heightOf(surfaces[2])]).toEqual([
    expect.closeTo(0.2),
    expect.closeTo(0.04),
  ]);

  surfaces[0].update(by(51, { scale: 2 }));
  expect(surfaces[0].settings.displacement.scale).toBe(2);
  for (const surface of surfaces) surface.dispose();
  await create(51);
  expect(requests).toHaveLength(2);
});

test('a file that fails is named, and the mesh keeps its last surface', async () => {
  await expect(create('gone')).rejects.toThrow(
    `Cannot open ${urlOf('gone')}: the server answered 404 Not Found.`,
  );
  const surface = await create(51);
  await expect(surface.update({ density: fixed(9), ...by('page') })).rejects.toThrow(
    /page\.png: the server sent a web page/,
  );
  expect(() => surface.update(by(255, { scale: 'high' }))).toThrow(/^displacement\.scale/);
  expect(surface.settings.density).toEqual(fixed(2));
  expect(await heightOf(surface)).toBeCloseTo(0.2);
});

test('an update that fails does not cancel an earlier one that still waits', async () => {
  const surface = await create(51);
  await Promise.all([surface.update(by(255)), expect(surface.update(by('gone'))).rejects.toThrow('404')]);
  expect(await heightOf(surface)).toBeCloseTo(1);
});

test('the later of two updates wins, whenever their files arrive', async () => {
  const surface = await create(51);
  const slow = surface.update({ ...by(255), density: fixed(3) });
  expect(surface.isSettled).toBe(false);
  surface.update(by(51, { scale: 3 }));
  await slow;
  expect(surface.settings.density).toEqual(fixed(3));
  expect(await heightOf(surface)).toBeCloseTo(0.6);

  await Promise.all([surface.update(by(255)), surface.update(by(204))]);
  expect(await heightOf(surface)).toBeCloseTo(0.8);

  await surface.update(by(102, { vectors: 'object' }));
  expect(surface.settings.displacement.map.data).toHaveLength(16);
  const late = surface.update(by(0));
  surface.dispose();
  await late;
});
