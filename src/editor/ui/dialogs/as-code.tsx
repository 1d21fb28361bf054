import { Button, Spinner, tokens } from '@fluentui/react-components';
import { useCallback, useEffect, useState, type ReactElement } from 'react';
import { pageOf } from '../../as-code/page.ts';
import { programOf, type Program } from '../../as-code/program.ts';
import { fileStem, projectName } from '../../project/name.ts';
import { copyText, download } from '../browser.ts';
import type { Page } from '../page.ts';
import { Modal } from './modal.tsx';

const codeStyle = {
  margin: 0,
  padding: 12,
  maxHeight: '50vh',
  overflow: 'auto',
  background: tokens.colorNeutralBackground3,
  fontSize: 13,
};

/** A browser is slow to lay out a longer line. */
const LONG_DATA = /(;base64,[\w+/]{40})[\w+/=]{100000,}/g;
const REFUSED = 'The browser refused. Select the code to copy it.';

/** Shows the project as a program. On opening, it copies that, or downloads it as a page. */
export default function AsCodeDialog({ page, asPage }: { page: Page; asPage?: boolean }): ReactElement {
  const { editor } = page;
  const [program, setProgram] = useState<Program>();
  const [outcome, setOutcome] = useState('');
  const [isBusy, setBusy] = useState(true);

  const attempt = useCallback(async (task: () => Promise<string>) => {
    setBusy(true);
    setOutcome(await task().catch((error: Error) => error.message));
    setBusy(false);
  }, []);
  const copy = useCallback(
    async ({ code }: Program) => ((await copyText(code)) ? 'Copied to the clipboard.' : REFUSED),
    [],
  );
  const save = useCallback(
    async (program: Program) => {
      const [name, file] = [`${fileStem(editor)}.html`, await pageOf(program, projectName(editor))];
      download(name, file);
      return `Downloaded ${name} (${(file.size / 1e6).toFixed(1)} MB).`;
    },
    [editor],
  );
  useEffect(() => {
    let isOpen = true;
    void attempt(async () => {
      const made = await programOf(editor);
      setProgram(made);
      return isOpen ? (asPage ? save : copy)(made) : '';
    });
    return () => void (isOpen = false);
  }, [editor, asPage, attempt, copy, save]);

  const button = (label: string, task: (program: Program) => Promise<string>): ReactElement => (
    <Button disabledFocusable={!program || isBusy} onClick={() => attempt(() => task(program!))}>
      {label}
    </Button>
  );
  const footer = (
    <>
      {isBusy && <Spinner size="tiny" aria-label="Working" />}
      <span role="status">{isBusy ? '' : outcome}</span>
      {button('Download as a page', save)}
      {button('Copy', copy)}
    </>
  );
  return (
    <Modal page={page} title="This project, for your own app" width={760} footer={footer}>
      <p style={{ marginTop: 0 }}>
        This program runs wherever there are the globals <code>BABYLON</code>,{' '}
        <code>BabylonTessellation</code>, <code>engine</code> and <code>canvas</code>.
      </p>
      {program && program.notes.length > 0 && (
        <ul aria-label="Differences from the editor">
          {program.notes.map((note) => (
            <li key={note}>{note}</li>
          ))}
        </ul>
      )}
      {program && (
        <pre tabIndex={0} role="region" aria-label="Code" style={codeStyle}>
          {outcome === REFUSED ? program.code : program.code.replace(LONG_DATA, '$1…')}
        </pre>
      )}
    </Modal>
  );
}

export const AsPageDialog = ({ page }: { page: Page }): ReactElement => <AsCodeDialog page={page} asPage />;
