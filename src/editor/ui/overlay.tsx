/** What lies over the scene: the split, labels, messages, and the buttons that change the view. */
import {
  Button,
  FluentProvider,
  makeStyles,
  mergeClasses,
  MessageBar,
  MessageBarActions,
  MessageBarBody,
  ProgressBar,
  ToggleButton,
  tokens,
  webDarkTheme,
} from '@fluentui/react-components';
import { DismissRegular, SplitVerticalRegular, TriangleRegular } from '@fluentui/react-icons';
import { useEffect, useState, type ReactElement } from 'react';
import { factorColors } from '../../babylon/debug/views.ts';
import type { Editor } from '../editor.ts';
import { hasCode } from '../state/code.ts';
import { modes } from '../../io/project/modes.ts';
import { moveDivider } from '../state/operations.ts';
import { actions, perform, tooltipOf, type Action } from './actions.ts';
import { CheckReport } from './check-report.tsx';
import { counted } from './counted.ts';
import { gallery } from './gallery-entries.ts';
import { dragHandle, useCanvas, useEditorValue } from './hooks.ts';
import { acceptDrops } from './inputs.ts';
import type { Page } from './page.ts';
import { TOUCH } from './screens.ts';

const DIVIDER_STEP = 0.02;
const TOAST_MILLISECONDS = 4000;

const GLASS = 'rgb(20 20 24 / 78%)';

const useStyles = makeStyles({
  layer: { position: 'absolute', inset: 0, pointerEvents: 'none' },
  labels: { display: 'flex', flexDirection: 'column', rowGap: '8px', padding: '12px' },
  sides: { display: 'flex', marginInline: '-12px' },
  // As wide as its picture, so that a label never lies on the other one.
  side: { flex: 'none', containerType: 'inline-size' },
  chip: {
    boxSizing: 'border-box',
    width: 'fit-content',
    margin: 0,
    padding: '6px 10px',
    borderRadius: tokens.borderRadiusXLarge,
    backgroundColor: GLASS,
    color: '#f2f2f2',
    fontSize: '13px',
    lineHeight: '18px',
  },
  label: {
    maxWidth: 'calc(100% - 16px)',
    overflow: 'hidden',
    fontSize: tokens.fontSizeBase200,
    fontVariantNumeric: 'tabular-nums',
    whiteSpace: 'pre-line',
    '& strong': { fontSize: '14px' },
    '@container (max-width: 110px)': { visibility: 'hidden', whiteSpace: 'pre' },
  },
  foot: { display: 'flex', flexWrap: 'wrap', alignItems: 'end', gap: '8px', marginTop: 'auto' },
  caption: {
    display: 'flex',
    flex: '1 1 300px',
    alignItems: 'start',
    maxWidth: 'min(560px, 100%)',
    paddingRight: '4px',
    '& p': { flex: 1, margin: '3px 0' },
    '& strong': { display: 'block' },
    '& button': { pointerEvents: 'auto' },
    // A small scene has room only for what to try, and a tiny one not even for that.
    '@container (max-width: 480px) or (max-height: 400px)': {
      '&:not(:has(strong)), & p > span': { display: 'none' },
    },
    '@container (max-width: 340px) or (max-height: 280px)': { display: 'none' },
  },
  tools: { display: 'flex', columnGap: '2px', marginLeft: 'auto', padding: '3px', pointerEvents: 'auto' },
  tool: { minWidth: 0, paddingInline: '10px', [TOUCH]: { height: '40px' } },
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
    translate: '-50%',
    [TOUCH]: { width: '44px' },
    outlineStyle: 'none',
    background: 'linear-gradient(#fff 0 0) center / 2px 100% no-repeat',
    cursor: 'ew-resize',
    pointerEvents: 'auto',
    '::after': {
      content: '"‹ ›"',
      position: 'absolute',
      top: 'calc(50% - 16px)',
      left: 'calc(50% - 16px)',
      width: '32px',
      borderRadius: '50%',
      backgroundColor: '#fff',
      boxShadow: tokens.shadow8,
      color: '#222',
      font: 'bold 16px/32px sans-serif',
      textAlign: 'center',
    },
    ':focus-visible::after': { outline: `3px solid ${tokens.colorBrandStroke1}`, outlineOffset: '2px' },
  },
});

const isSplit = ({ store, viewport }: Editor): boolean => !!store.document?.split && viewport.hasComparedSide;

/** What to look at, for as long as the code is the built-in one. */
function captionOf({ store: { document }, sync: { content }, status }: Editor): string {
  if (!document || !content || hasCode(document.code)) return '';
  // A terrain's notice says the same, also where the scene is too small for a caption.
  if (status.message?.text.includes(content.caption)) return '';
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
    (steps) => store.apply(moveDivider(position + steps * DIVIDER_STEP)),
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

/** A side's mode, and what it draws. */
function SideLabel({ editor, side }: { editor: Editor; side: 'current' | 'compared' }): ReactElement {
  const { store, sync, viewport } = editor;
  const styles = useStyles();
  const isCurrent = side === 'current';
  const mode = useEditorValue(editor, () => store.document?.[isCurrent ? 'mode' : 'comparedMode']);
  const triangles = useEditorValue(editor, () => viewport.triangles[side]);
  const lines = useEditorValue(editor, () => viewport.lines[side]);
  const isFrozen = useEditorValue(editor, () => isCurrent && store.document?.freezeCamera);
  const isShown = useEditorValue(editor, () => (isCurrent ? !!sync.content?.parts.length : isSplit(editor)));
  const [count, noun] = !triangles && lines ? [lines, 'line segment'] : [triangles, 'triangle'];
  return (
    <p
      id={isCurrent ? 'right-label' : 'left-label'}
      className={mergeClasses(styles.chip, styles.label)}
      style={isCurrent ? { margin: '0 12px 0 auto', textAlign: 'right' } : { marginLeft: 12 }}
      hidden={!isShown}
    >
      <strong>{isShown && mode && modes[mode].label}</strong>
      {'\n'}
      <span data-testid={isCurrent ? 'triangles' : undefined}>{count?.toLocaleString('en')}</span>
      {count !== undefined && ` ${noun}${count === 1 ? '' : 's'}`}
      {!!triangles && !!lines && `\n${counted(lines, 'line segment')}`}
      {isFrozen && '\nCamera frozen'}
    </p>
  );
}

function SideLabels({ editor }: { editor: Editor }): ReactElement {
  const styles = useStyles();
  const position = useEditorValue(editor, () => (isSplit(editor) ? editor.store.document!.splitPosition : 0));
  return (
    <div className={styles.sides}>
      <div className={styles.side} style={{ width: `${100 * position}%` }}>
        <SideLabel editor={editor} side="compared" />
      </div>
      <div className={styles.side} style={{ width: `${100 * (1 - position)}%` }}>
        <SideLabel editor={editor} side="current" />
      </div>
    </div>
  );
}

/** What to look at, under what to try until the user has switched the mode or compared two. */
function Caption({ editor }: { editor: Editor }): ReactElement | null {
  const { store, sync } = editor;
  const styles = useStyles();
  const caption = useEditorValue(editor, () => captionOf(editor));
  const project = useEditorValue(editor, () => store.project);
  const hasModes = useEditorValue(editor, () => !!sync.content?.parts.length);
  const [dismissed, setDismissed] = useState<symbol>();
  const [hasTried, setTried] = useState(false);
  useEffect(() => {
    let before = store.document;
    const observer = store.onChanged.add(({ isNewProject }) => {
      const { mode, split } = store.document!;
      if (!isNewProject && (mode !== before?.mode || split !== before.split)) setTried(true);
      before = store.document;
    });
    return () => observer.remove();
  }, [store]);
  const hints = hasModes && !hasTried;
  if (dismissed === project || !(hints || caption)) return null;
  return (
    <div id="caption" className={mergeClasses(styles.chip, styles.caption)}>
      <p>
        {hints && <strong>Try another mode, then Compare.</strong>}
        <span>{caption}</span>
      </p>
      <Button
        appearance="transparent"
        size="small"
        icon={<DismissRegular fontSize={14} />}
        aria-label="Dismiss the caption"
        onClick={() => {
          setDismissed(project);
          setTried(true);
        }}
      />
    </div>
  );
}

/** The two ways to see what a mode changes. */
function ViewTools({ page }: { page: Page }): ReactElement | null {
  const { editor } = page;
  const styles = useStyles();
  const isWireframe = useEditorValue(editor, () => editor.store.document?.debugView === 'wireframe');
  const isComparing = useEditorValue(editor, () => !!editor.store.document?.split);
  const hasModes = useEditorValue(editor, () => !!editor.sync.content?.parts.length);
  const tool = (action: Action, icon: ReactElement, checked: boolean): ReactElement => (
    <ToggleButton
      className={styles.tool}
      appearance={checked ? 'primary' : 'subtle'}
      {...{ icon, checked }}
      title={tooltipOf(action)}
      onClick={() => perform(action, page)}
    >
      {action.label}
    </ToggleButton>
  );
  if (!hasModes && !isComparing) return null;
  return (
    <div className={mergeClasses(styles.chip, styles.tools)}>
      {tool(actions.wireframe, <TriangleRegular />, isWireframe)}
      {tool(actions.compare, <SplitVerticalRegular />, isComparing)}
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
        {/* What lies on the scene is dark in either theme. */}
        <FluentProvider theme={webDarkTheme} className={styles.foot} style={{ background: 'none' }}>
          {showsFactors && (
            <div style={{ width: '100%' }}>
              <div className={mergeClasses(styles.chip, styles.legend)}>
                Factor
                {factorColors.map((color, bin) => (
                  <span key={bin} style={{ borderColor: color }}>
                    {bin === 0 ? '1' : `≤${2 ** bin}`}
                  </span>
                ))}
              </div>
            </div>
          )}
          <Caption editor={editor} />
          <ViewTools page={page} />
        </FluentProvider>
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
