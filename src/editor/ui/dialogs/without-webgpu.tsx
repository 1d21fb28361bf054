import { makeStyles, Title3, tokens } from '@fluentui/react-components';
import type { ReactElement } from 'react';
import type { Page } from '../page.ts';
import { Modal } from './modal.tsx';

const useStyles = makeStyles({
  failure: {
    position: 'fixed',
    inset: 0,
    padding: '10vh max(24px, 50vw - 320px) 24px',
    overflow: 'auto',
    backgroundColor: tokens.colorNeutralBackground1,
    fontSize: tokens.fontSizeBase400,
    lineHeight: tokens.lineHeightBase500,
  },
  advice: { '& li': { marginBlock: '8px' }, '& code': { color: tokens.colorBrandForeground2 } },
});

function Advice(): ReactElement {
  return (
    <>
      <p>To get WebGPU:</p>
      <ul className={useStyles().advice}>
        <li>Use a current Chrome, Edge, Safari or Firefox, with graphics acceleration turned on.</li>
        <li>
          Open the page from <code>localhost</code> or over HTTPS.
        </li>
        <li>
          In Chrome on Linux, enable <code>chrome://flags/#enable-unsafe-webgpu</code> and{' '}
          <code>chrome://flags/#enable-vulkan</code>. <code>chrome://gpu</code> shows what is in the way.
        </li>
        <li>
          Without a GPU, start Chrome with{' '}
          <code>
            --enable-unsafe-webgpu --enable-features=Vulkan --use-vulkan=swiftshader --use-angle=swiftshader
          </code>
          .
        </li>
      </ul>
    </>
  );
}

export function WebGlDialog({ page }: { page: Page }): ReactElement {
  return (
    <Modal page={page} title="Running without WebGPU" width={680}>
      <p>
        {page.editor.graphics.withoutWebGpu} The editor runs on WebGL 2, and tessellates on the CPU, once the
        camera has come to rest. Shader hooks, tracks in snow, parallax, Compare all and the benchmark are
        off.
      </p>
      <Advice />
    </Modal>
  );
}

/** It fills the page. */
export function StartFailure({
  reason,
  lacksWebGpu,
}: {
  reason: string;
  lacksWebGpu: boolean;
}): ReactElement {
  return (
    <article className={useStyles().failure}>
      <Title3 as="h1">
        {lacksWebGpu ? 'This editor needs WebGPU or WebGL 2' : 'The editor could not start'}
      </Title3>
      <p data-testid="message" role="alert">
        {reason}
      </p>
      {lacksWebGpu && <Advice />}
    </article>
  );
}
