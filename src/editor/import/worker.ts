import { tasks, type Tasks } from './tasks.ts';

onmessage = async ({ data, ports: [port] }: MessageEvent<{ name: keyof Tasks; input: unknown[] }>) => {
  try {
    port.postMessage({ result: await Reflect.apply(tasks[data.name], undefined, data.input) });
  } catch (error) {
    port.postMessage({ error });
  }
};
