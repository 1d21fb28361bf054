/** What lies over the scene: the split, labels and messages. */
import {
  Button,
  makeStyles,
  mergeClasses,
  MessageBar,
  MessageBarActions,
  MessageBarBody,
  ProgressBar,
  tokens,
} from '@fluentui/react-components';
import { DismissRegular } from '@fluentui/react-icons';
import { useEffect, useState, type ReactElement } from 'react';
import { factorColors } from '../../babylon/debug/views.ts';
import type { Editor } from '../editor.ts';
import { hasCode } from '../state/code.ts';
import { modes } from '../../io/project/modes.ts';
import { moveDivider } from '../state/operations.ts';
import { CheckReport } from './check-report.tsx';
import { counted } from './counted.ts';
import { gallery } from './gallery-entries.ts';
import { dragHandle, useCanvas, useEditorValue } from './hooks.ts';
import { acceptDrops } from './inputs.ts';
import type { Page } from './page.ts';

const DIVIDER_STEP = 0.02;
const TOAST_MILLISECONDS = 4000;

const useStyles = makeStyles({
  layer: { position: 'absolute', inset: 0, pointerEvents: 'none' },
  // The Inspector's toolbars take the top corners.
  labels: { display: 'flex', flexDirection: 'column', rowGap: '8px', padding: '44px 12px 12px' },
  sides: { display: 'flex', justifyContent: 'space-between', alignItems: 'start', whiteSpace: 'pre-line' },
  chip: {
    width: 'fit-content',
    margin: 0,
    padding: '4px 10px',
    borderRadius: tokens.borderRadiusMedium,
    backgroundColor: 'rgb(20 20 24 / 72%)',
    color: '#f2f2f2',
    fontSize: '13px',
    ':empty': { visibility: 'hidden' },
  },
  side: { fontSize: tokens.fontSizeBase200, '::first-line': { fontSize: '14px', fontWeight: 'bold' } },
  caption: {
    maxWidth: '620px',
    '@container (max-width: 340px) or (max-height: 320px) or ((max-width: 480px) and (max-height: 600px))': {
      display: 'none',
    },
  },
  legend: {
    display: 'flex',
    flexWrap: 'wrap',
    columnGap: '4px',
    '& span': { minWidth: '34px', borderBottom: '6px solid', fontSize: '12px', textAlign: 'center' },
  },
  notice: { alignSelf: 'center', maxWidth: '560px', boxShadow: tokens.shadow16, pointerEvents: 'auto' },
  noticeText: {
    maxHeight: '40cqh',
    paddingBlock: '8px',
    overflow: 'auto',
    overflowWrap: 'anywhere',
    whiteSpace: 'normal',
  },
  progress: {
    position: 'absolute',
    inset: '0 0 auto',
    // The delay keeps short work from flickering.
    animation: '0.2s 0.4s backwards',
    animationName: { from: { opacity: 0 } },
  },
  drop: {
    position: 'absolute',
    inset: '12px',
    display: 'grid',
    placeContent: 'center',
    width: 'auto',
    border: '2px dashed',
    fontSize: tokens.fontSizeBase500,
  },
  divider: {
    position: 'absolute',
    insetBlock: 0,
    width: '24px',
    marginLeft: '-12px',
    outlineStyle: 'none',
    background: 'linear-gradient(#fff 0 0) center / 2px 100% no-repeat',
    cursor: 'ew-resize',
    pointerEvents: 'auto',
    '::after': {
      content: '"‹ ›"',
      position: 'absolute',
      top: 'calc(50% - 16px)',
      left: '-4px',
      width: '32px',
      borderRadius: '50%',
      backgroundColor: '#fff',
      boxShadow: tokens.shadow8,
      color: '#222',
      font: 'bold 16px/32px sans-serif',
      textAlign: 'center',
    },
    ':focus-visible::after': { outline: `3px solid ${tokens.colorBrandStroke1}` },
  },
});

const isSplit = ({ store, viewport }: Editor): boolean => !!store.document?.split && viewport.hasComparedSide;

function sideLabel({ store: { document }, viewport }: Editor, side: 'current' | 'compared'): string {
  if (!document) return '';
  const [triangles, lines] = [viewport.triangles[side], viewport.lines[side]];
  return [
    modes[side === 'current' ? document.mode : document.comparedMode].label,
    (lines ? triangles : triangles !== undefined) && counted(triangles!, 'triangle'),
    lines && counted(lines, 'line segment'),
    side === 'current' && document.freezeCamera && 'Camera frozen',
  ]
    .filter(Boolean)
    .join('\n');
}

/** What to look at, for as long as the code is the built-in one. */
function captionOf({ store: { document }, sync: { content } }: Editor): string {
  if (!document || !content || hasCode(document.code)) return '';
  const entry = Object.values(gallery)
    .flat()
    .find(({ example, mode }) => example.description === content.caption && mode === document.mode);
  return entry?.description ?? content.caption;
}

function Split({ editor }: { editor: Editor }): ReactElement {
  const { store, viewport } = editor;
  const styles = useStyles();
  const position = useEditorValue(editor, () => store.document!.splitPosition);
  const handle = dragHandle(
    (clientX) => {
      const { left, width } = viewport.splitCanvas.getBoundingClientRect();
      store.apply(moveDivider((clientX - left) / width));
    },
    (direction) => store.apply(moveDivider(position + direction * DIVIDER_STEP)),
  );
  return (
    <>
      <div
        ref={useCanvas(viewport.splitCanvas)}
        className={styles.layer}
        style={{ clipPath: `inset(0 ${100 * (1 - position)}% 0 0)` }}
      />
      <div
        {...handle}
        id="divider"
        className={styles.divider}
        style={{ left: `${100 * position}%` }}
        role="slider"
        aria-label="Split position"
        aria-valuenow={Math.round(100 * position)}
      />
    </>
  );
}

function SideLabels({ editor }: { editor: Editor }): ReactElement {
  const styles = useStyles();
  const className = mergeClasses(styles.chip, styles.side);
  return (
    <div className={styles.sides}>
      <p id="left-label" className={className}>
        {useEditorValue(editor, () => (isSplit(editor) ? sideLabel(editor, 'compared') : ''))}
      </p>
      <p id="right-label" className={className} style={{ textAlign: 'right' }}>
        {useEditorValue(editor, () => sideLabel(editor, 'current'))}
      </p>
    </div>
  );
}

/** It stays in the page without a message, for screen readers and for outside programs. */
function Notice({ editor }: { editor: Editor }): ReactElement {
  const styles = useStyles();
  const message = useEditorValue(editor, () => editor.status.message);
  return (
    <MessageBar
      className={styles.notice}
      style={{ display: message ? undefined : 'none' }}
      intent={message?.severity}
      layout={message?.action ? 'multiline' : 'singleline'}
    >
      <MessageBarBody className={styles.noticeText} data-testid="message" role="alert">
        {message?.text}
      </MessageBarBody>
      <MessageBarActions
        containerAction={
          <Button
            appearance="transparent"
            icon={<DismissRegular />}
            aria-label="Dismiss the message"
            onClick={() => editor.status.setMessage(undefined)}
          />
        }
      >
        {message?.action && (
          <Button size="small" onClick={() => void message.action!.run()}>
            {message.action.label}
          </Button>
        )}
      </MessageBarActions>
    </MessageBar>
  );
}

function Toast({ page: { toast, set } }: { page: Page }): ReactElement {
  const styles = useStyles();
  useEffect(() => {
    const timer = toast && setTimeout(() => set({ toast: undefined }), TOAST_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [toast, set]);
  return (
    <div role="status" style={{ display: 'contents' }}>
      {toast && (
        <MessageBar className={styles.notice} intent="success" layout="singleline">
          <MessageBarBody className={styles.noticeText}>{toast.text}</MessageBarBody>
        </MessageBar>
      )}
    </div>
  );
}

export function Overlay({ page }: { page: Page }): ReactElement {
  const { editor } = page;
  const styles = useStyles();
  const showsSplit = useEditorValue(editor, () => isSplit(editor));
  const showsFactors = useEditorValue(editor, () => editor.store.document?.debugView === 'factors');
  const isLoading = useEditorValue(editor, () => editor.status.state === 'loading');
  const caption = useEditorValue(editor, () => captionOf(editor));
  const [isDropping, setDropping] = useState(false);
  useEffect(() => {
    const listening = new AbortController();
    acceptDrops(editor, setDropping, listening.signal);
    return () => listening.abort();
  }, [editor]);

  return (
    <>
      {showsSplit && <Split editor={editor} />}
      <div id="labels" className={mergeClasses(styles.layer, styles.labels)}>
        <SideLabels editor={editor} />
        <Notice editor={editor} />
        <Toast page={page} />
        {page.check && <CheckReport page={page} check={page.check} className={styles.chip} />}
        <div style={{ flex: 1 }} />
        <p id="caption" className={mergeClasses(styles.chip, styles.caption)}>
          {caption}
        </p>
        {showsFactors && (
          <div className={mergeClasses(styles.chip, styles.legend)}>
            Factor
            {factorColors.map((color, bin) => (
              <span key={bin} style={{ borderColor: color }}>
                {bin === 0 ? '1' : `≤${2 ** bin}`}
              </span>
            ))}
          </div>
        )}
        {isLoading && (
          // A full bar, since a moving one would have the page repainted while the GPU is at its busiest.
          <ProgressBar className={styles.progress} value={1} shape="square" aria-label="Working" />
        )}
        {isDropping && (
          <div className={mergeClasses(styles.chip, styles.drop)}>Drop a project, a model or maps</div>
        )}
      </div>
    </>
  );
}
