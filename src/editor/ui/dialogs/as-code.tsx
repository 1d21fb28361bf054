import { Button, tokens } from '@fluentui/react-components';
import { useCallback, useEffect, useState, type ReactElement } from 'react';
import { withCreases } from '../../cage/creases.ts';
import { asCode } from '../../scripting/as-code.ts';
import { copyText } from '../browser.ts';
import type { Page } from '../page.ts';
import { Modal } from './modal.tsx';

const codeStyle = {
  margin: 0,
  padding: 12,
  overflow: 'auto',
  background: tokens.colorNeutralBackground3,
  fontSize: 13,
};

/** Shows the current settings as code, and copies it. */
export default function AsCodeDialog({ page }: { page: Page }): ReactElement {
  const { store, sync } = page.editor;
  const [code] = useState(() =>
    asCode(store.document!, withCreases(store.document!, sync.content!.parts, 0), sync.content!.hooks),
  );
  const [outcome, setOutcome] = useState('');
  const copy = useCallback(async () => {
    setOutcome(
      (await copyText(code))
        ? 'Copied to the clipboard.'
        : 'The browser refused. Select the code to copy it.',
    );
  }, [code]);
  useEffect(() => void copy(), [copy]);
  const footer = (
    <>
      <span role="status">{outcome}</span>
      <Button onClick={copy}>Copy</Button>
    </>
  );
  return (
    <Modal page={page} title="These settings, for your own app" width={760} footer={footer}>
      <pre tabIndex={0} aria-label="Code" style={codeStyle}>
        {code}
      </pre>
    </Modal>
  );
}
