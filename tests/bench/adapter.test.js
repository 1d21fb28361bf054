import { adapterName } from '../../src/bench/adapter.ts';

test.each([
  [{ device: 'T4', vendor: 'nvidia', architecture: 'turing', description: 'Vulkan' }, 'T4, Vulkan'],
  [{ device: '', vendor: 'apple', architecture: 'metal-3', description: '' }, 'apple metal-3'],
  [{ device: '', vendor: '', architecture: '', description: '' }, 'unknown'],
  [undefined, 'unknown'],
])('the adapter %j is called %s', (info, name) => expect(adapterName(info)).toBe(name));
