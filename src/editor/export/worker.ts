import { check, write, type Job } from '../../io/write/write-model.ts';

self.onmessage = async ({ data: { task, job } }: MessageEvent<{ task: 'write' | 'check'; job: Job }>) => {
  try {
    postMessage({ result: await { write, check }[task](job, (step, share) => postMessage({ step, share })) });
  } catch (error) {
    postMessage({ error });
  }
};
