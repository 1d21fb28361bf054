import { jobs, type Jobs } from './jobs.ts';

addEventListener(
  'message',
  async ({ data, ports: [port] }: MessageEvent<{ job: keyof Jobs; input: unknown[] }>) => {
    try {
      const result = await (jobs[data.job] as (...input: unknown[]) => Promise<object>)(...data.input);
      const arrays = Object.values(result).filter((value) => ArrayBuffer.isView(value));
      port.postMessage(
        { result },
        arrays.map(({ buffer }) => buffer as ArrayBuffer),
      );
    } catch (error) {
      port.postMessage({ error: (error as Error).message });
    }
  },
);
