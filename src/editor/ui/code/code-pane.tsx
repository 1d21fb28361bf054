import {
  Button,
  makeStyles,
  MessageBar,
  MessageBarBody,
  Tab as TabButton,
  TabList,
  tokens,
} from '@fluentui/react-components';
import { CopyRegular, PlayFilled } from '@fluentui/react-icons';
import { useEffect, useRef, useState, type ReactElement } from 'react';
import type { UrlChoices } from '../../project/url.ts';
import { shownText, tabLabels, tabs, type Tab } from '../../state/code.ts';
import type { EditorDocument } from '../../../io/project/document.ts';
import { actions, perform, tooltipOf } from '../actions.ts';
import { dragHandle, useEditorValue } from '../hooks.ts';
import { shownHooks } from '../../scene/content.ts';
import type { Page } from '../page.ts';
import { PHONE, TOUCH } from '../screens.ts';
import { useTextEditor } from './use-text-editor.ts';

const LEAST_WIDTH = 300;
/** What the scene and the Inspector keep. */
const LEAST_REST = 560;
const WIDTH_STEP = 24;

const TRUST = 'It can do anything that this page can, so read it before you press Run.';
const reasons: Record<NonNullable<EditorDocument['withheld']>, string> = {
  link: `came from a link, and has not run. ${TRUST}`,
  file: `came from a file, and has not run. ${TRUST}`,
  hang: 'has not run, because the page hung or crashed while it last did. Press Run to try again.',
  failure: 'failed, so the built-in code runs in its place. Fix it and press Run.',
};

const useStyles = makeStyles({
  pane: {
    gridArea: 'code',
    position: 'relative',
    display: 'flex',
    flexDirection: 'column',
    boxSizing: 'border-box',
    width: 'clamp(min(380px, 45vw), 30vw, 600px)',
    borderRight: `1px solid ${tokens.colorNeutralStroke2}`,
    backgroundColor: tokens.colorNeutralBackground2,
    // It then lies under the scene, in the panel's place.
    [PHONE]: { width: 'auto !important', height: '50dvh', borderRightStyle: 'none' },
    '&[hidden]': { display: 'none' },
  },
  bar: {
    display: 'flex',
    alignItems: 'center',
    columnGap: '4px',
    padding: '2px 8px 2px 4px',
    '& [role=tablist]': { flex: 1 },
  },
  editor: { flex: 1, minHeight: 0, overflow: 'hidden' },
  plain: {
    boxSizing: 'border-box',
    height: '100%',
    margin: 0,
    padding: '8px 12px 8px 33px',
    overflow: 'auto',
    color: tokens.colorNeutralForeground3,
    font: '13px/18px Menlo, Consolas, "Liberation Mono", monospace',
    whiteSpace: 'pre-wrap',
  },
  note: {
    maxHeight: '30vh',
    paddingBlock: '8px',
    overflow: 'auto',
    overflowWrap: 'anywhere',
    whiteSpace: 'pre-line',
  },
  problem: {
    padding: 0,
    border: 'none',
    background: 'none',
    color: 'inherit',
    font: 'inherit',
    textAlign: 'left',
    cursor: 'pointer',
  },
  handle: {
    position: 'absolute',
    inset: '0 -4px 0 auto',
    zIndex: 5,
    width: '7px',
    outlineStyle: 'none',
    cursor: 'ew-resize',
    touchAction: 'none',
    [TOUCH]: { right: '-16px', width: '24px' },
    [PHONE]: { display: 'none' },
    ':is(:hover, :focus-visible)': {
      background: `linear-gradient(${tokens.colorBrandStroke1} 0 0) center / 3px 100% no-repeat`,
    },
  },
});

function Note({
  intent,
  children,
}: {
  intent: 'warning' | 'error';
  children: ReactElement | string;
}): ReactElement {
  return (
    <MessageBar intent={intent} shape="square" layout="singleline">
      <MessageBarBody className={useStyles().note}>{children}</MessageBarBody>
    </MessageBar>
  );
}

/** The Scene and Shader tabs. They show plain text until Monaco has loaded. */
export function CodePane({ page, startTab }: { page: Page; startTab: UrlChoices['code'] }): ReactElement {
  const { editor, isCodeOpen, set } = page;
  const { store, status, sync } = editor;
  const styles = useStyles();
  const [pane, host] = [useRef<HTMLElement>(null), useRef<HTMLDivElement>(null)];
  const document = useEditorValue(editor, () => store.document);
  const project = useEditorValue(editor, () => store.project);
  const error = useEditorValue(editor, () => status.codeError);
  const [tab, setTab] = useState<Tab>(startTab === 'shader' ? 'hooks' : 'script');
  const [width, setWidth] = useState<number>();
  const text = useTextEditor(editor, host, {
    tab,
    isShown: isCodeOpen,
    onLeave: () => pane.current!.querySelector<HTMLElement>('[role=tab][aria-selected=true]')!.focus(),
  });

  // A new project shows the code that has not run, or else the tab that is most worth reading.
  useEffect(() => {
    if (!project) return;
    const { edits, withheld } = store.document!;
    if (withheld) set({ isCodeOpen: true });
    const edited = tabs.find((name) => edits[name] !== undefined);
    if (edited) setTab(edited);
    else if (startTab !== 'scene' && startTab !== 'shader')
      setTab(shownHooks(sync.content!) ? 'hooks' : 'script');
  }, [project, store, sync, set, startTab]);

  const reveal = (takeFocus: boolean): void => {
    set({ isCodeOpen: true });
    setTab(error!.tab);
    text?.goTo(error!.tab, error!.problems[0], takeFocus);
  };
  useEffect(() => void (error && reveal(false)), [error]);

  const edited = tabs.filter((name) => document?.edits[name] !== undefined);
  const currentWidth = (): number => pane.current?.offsetWidth ?? 0;
  return (
    <section
      ref={pane}
      id="code-pane"
      aria-label="Code"
      hidden={!isCodeOpen}
      className={styles.pane}
      style={
        width === undefined
          ? {}
          : { width: `max(min(${width}px, 100vw - ${LEAST_REST}px), ${LEAST_WIDTH}px)` }
      }
    >
      <div className={styles.bar}>
        <TabList
          size="small"
          aria-label="Code"
          selectTabOnFocus
          selectedValue={tab}
          onTabSelect={(_, { value }) => setTab(value as Tab)}
        >
          {tabs.map((name) => (
            <TabButton
              key={name}
              id={`tab-${name}`}
              value={name}
              aria-label={tabLabels[name]}
              aria-controls="code-editor"
              title={edited.includes(name) ? 'It has changes that have not run.' : undefined}
            >
              {tabLabels[name] + (edited.includes(name) ? ' •' : '')}
            </TabButton>
          ))}
        </TabList>
        <Button
          size="small"
          appearance="subtle"
          icon={<CopyRegular />}
          aria-label={actions.asCode.label}
          title={tooltipOf(actions.asCode)}
          onClick={() => perform(actions.asCode, page)}
        />
        <Button
          size="small"
          appearance="primary"
          icon={<PlayFilled />}
          title={tooltipOf(actions.run)}
          onClick={() => actions.run.run(page)}
        >
          {actions.run.label}
        </Button>
      </div>
      <div id="code-banner" role="status">
        {document?.withheld && (
          <Note intent="warning">
            {`The code in ${edited.map((name) => tabLabels[name]).join(' and ')} ${reasons[document.withheld]}`}
          </Note>
        )}
      </div>
      <div id="code-editor" role="tabpanel" aria-labelledby={`tab-${tab}`} className={styles.editor}>
        {!text && <pre className={styles.plain}>{document && shownText(document, tab)}</pre>}
        <div ref={host} style={{ height: '100%' }} />
      </div>
      {error && (
        <Note intent="error">
          <button className={styles.problem} title="Go to the line" onClick={() => reveal(true)}>
            {error.message}
          </button>
        </Note>
      )}
      <div
        {...dragHandle(setWidth, (steps) => setWidth(currentWidth() + steps * WIDTH_STEP))}
        className={styles.handle}
        role="separator"
        aria-label="Width of the code"
        aria-orientation="vertical"
        aria-valuenow={Math.round((100 * (width ?? currentWidth())) / innerWidth)}
      />
    </section>
  );
}
