import { Button, ProgressBar } from '@fluentui/react-components';
import { useEffect, useState, type ReactElement } from 'react';
import { checkSurface, exportSurface } from '../../export/actions.ts';
import { download } from '../browser.ts';
import type { OpenDialog, Page } from '../page.ts';
import { Modal } from './modal.tsx';

/** Runs an export or a check, and closes itself at the end. Closing it sooner cancels the task. */
export default function ExportProgressDialog({ page }: { page: Page }): ReactElement {
  const { editor, set } = page;
  const { task, choices } = page.dialog as Extract<OpenDialog, { name: 'export-progress' }>;
  const title = task === 'check' ? 'Check' : `${choices.format.toUpperCase()} export`;
  const [{ step, share }, setProgress] = useState<{ step: string; share?: number }>({
    step: 'Waiting for the scene',
  });

  useEffect(() => {
    const closing = new AbortController();
    const { signal } = closing;
    const onStep = (step: string, share?: number): void => setProgress({ step, share });
    const run = async (): Promise<void> => {
      if (task === 'check') {
        const check = await checkSurface(editor, choices, onStep, signal);
        editor.status.warn(check.warnings);
        return set({ check });
      }
      const { name, file, warnings } = await exportSurface(editor, choices, onStep, signal);
      download(name, file);
      editor.status.warn(warnings);
    };
    void run()
      .catch((error: Error) => signal.aborted || editor.status.fail(`${title} failed. ${error.message}`))
      .then(() => signal.aborted || set({ dialog: undefined }));
    return () => closing.abort();
  }, [editor, set, task, choices, title]);

  return (
    <Modal
      page={page}
      title={title}
      footer={<Button onClick={() => set({ dialog: undefined })}>Cancel</Button>}
    >
      <p role="status">{step}…</p>
      <ProgressBar value={share} aria-label="Progress" />
    </Modal>
  );
}
