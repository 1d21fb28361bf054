import {
  Button,
  makeStyles,
  Menu,
  MenuDivider,
  MenuItem,
  MenuList,
  MenuPopover,
  MenuTrigger,
  ToggleButton,
  tokens,
  type ButtonProps,
} from '@fluentui/react-components';
import {
  ArrowRedoRegular,
  ArrowUndoRegular,
  CodeRegular,
  FolderRegular,
  GridRegular,
  MoreHorizontalRegular,
  WarningRegular,
} from '@fluentui/react-icons';
import { useState, type ReactElement } from 'react';
import { EXTENSIONS } from '../../io/file-roles.ts';
import type { Editor } from '../editor.ts';
import { MAX_NAME_LENGTH, projectName, renameProject } from '../project/name.ts';
import { openFiles } from '../project/open.ts';
import { actions, keysText, perform, tooltipOf, type Action } from './actions.ts';
import { useEditorValue } from './hooks.ts';
import type { Page } from './page.ts';
import { PHONE, TOUCH } from './screens.ts';
import { toggleTheme, useTheme } from './theme.tsx';

const FILE_TYPES = ['tessellation', ...EXTENSIONS].map((extension) => `.${extension}`).join();

/** Below this width buttons are icons, whose size no font changes. */
const NARROW = '@media (max-width: 899px)';

const useStyles = makeStyles({
  header: {
    gridArea: 'header',
    display: 'flex',
    alignItems: 'center',
    columnGap: '4px',
    minWidth: 0,
    paddingInline: '12px 6px',
    borderBottom: `1px solid ${tokens.colorNeutralStroke2}`,
    backgroundColor: tokens.colorNeutralBackground1,
    whiteSpace: 'nowrap',
    [PHONE]: { columnGap: 0, paddingInline: '4px 0' },
  },
  logo: { [PHONE]: { display: 'none' } },
  title: {
    margin: '0 0 0 4px',
    color: tokens.colorNeutralForeground3,
    fontSize: tokens.fontSizeBase300,
    fontWeight: 'normal',
    '::after': { content: '"/" / ""', marginLeft: '10px' },
    [NARROW]: { position: 'absolute', clipPath: 'inset(50%)' },
  },
  name: {
    // It gives way first.
    flex: '0 1 320px',
    boxSizing: 'border-box',
    width: 0,
    height: '30px',
    marginRight: 'auto',
    paddingInline: '6px',
    border: '1px solid transparent',
    borderRadius: tokens.borderRadiusMedium,
    background: 'none',
    color: 'inherit',
    font: 'inherit',
    fontWeight: tokens.fontWeightSemibold,
    textOverflow: 'ellipsis',
    ':hover': { border: `1px solid ${tokens.colorNeutralStroke1}` },
    [TOUCH]: { height: '40px' },
  },
  button: {
    flex: 'none',
    minWidth: '32px',
    paddingInline: '8px',
    '& .fui-Button__icon': { margin: 0 },
    [NARROW]: { paddingInline: '5px' },
    [TOUCH]: { minWidth: '40px', height: '40px' },
  },
  label: { marginLeft: '6px', [NARROW]: { display: 'none' } },
  item: { [TOUCH]: { paddingBlock: '10px' } },
  obstacle: {
    color: tokens.colorNeutralForeground3,
    fontSize: tokens.fontSizeBase200,
    lineHeight: tokens.lineHeightBase200,
  },
  keys: { [TOUCH]: { display: 'none' } },
});

interface ButtonOptions {
  label: string;
  icon: ReactElement;
  iconOnly?: boolean;
}

/** The props that the header's buttons share. */
function useButton({ label, icon, iconOnly }: ButtonOptions): ButtonProps & { as?: 'button' } {
  const styles = useStyles();
  return {
    appearance: 'subtle',
    className: styles.button,
    'aria-label': label,
    title: label,
    icon,
    children: iconOnly ? undefined : <span className={styles.label}>{label}</span>,
  };
}

function ActionButton(
  props: Omit<ButtonOptions, 'label'> & {
    page: Page;
    action: Action;
    id?: string;
    checked?: boolean;
    disabled?: boolean;
    opensDialog?: boolean;
  },
): ReactElement {
  const { page, action, id, checked, disabled, opensDialog } = props;
  const common = {
    ...useButton({ ...props, label: action.label }),
    id,
    title: tooltipOf(action),
    'aria-haspopup': opensDialog ? ('dialog' as const) : undefined,
    // A button that is wholly disabled would drop the keyboard's focus.
    disabledFocusable: disabled,
    onClick: () => perform(action, page),
  };
  return checked === undefined ? <Button {...common} /> : <ToggleButton {...common} checked={checked} />;
}

function ActionItem({ page, action, isOpen }: { page: Page; action: Action; isOpen: boolean }): ReactElement {
  const styles = useStyles();
  const obstacle = useEditorValue(page.editor, () => action.obstacle?.(page.editor));
  return (
    <MenuItem
      className={styles.item}
      data-testid={isOpen ? action.testId : undefined}
      disabled={!!obstacle}
      title={obstacle ?? action.help}
      subText={obstacle && { className: styles.obstacle, children: obstacle }}
      secondaryContent={action.keys && { className: styles.keys, children: keysText(action.keys) }}
      onClick={() => perform(action, page)}
    >
      {action.label}
    </MenuItem>
  );
}

/** A divider parts the groups. */
function ActionMenu(props: ButtonOptions & { page: Page; groups: Action[][] }): ReactElement {
  const { page, groups } = props;
  const [isOpen, setOpen] = useState(false);
  const item = (action: Action): ReactElement => (
    <ActionItem key={action.label} {...{ page, action, isOpen }} />
  );
  // A closed menu has no items in the page, but outside programs may still send a click to a test id.
  const standIns = isOpen ? [] : groups.flat().filter(({ testId }) => testId);
  return (
    <>
      <Menu
        open={isOpen}
        onOpenChange={(_, { open }) => setOpen(open)}
        positioning={{ align: 'end', autoSize: 'height' }}
      >
        <MenuTrigger disableButtonEnhancement>
          <Button {...useButton(props)} />
        </MenuTrigger>
        <MenuPopover>
          <MenuList>
            {groups.flatMap((group, index) => [index > 0 && <MenuDivider key={index} />, ...group.map(item)])}
          </MenuList>
        </MenuPopover>
      </Menu>
      {standIns.map((action) => (
        <button
          key={action.testId}
          hidden
          data-testid={action.testId}
          onClick={() => perform(action, page)}
        />
      ))}
    </>
  );
}

/** Enter or leaving the field renames the project, and Escape takes back what was typed. */
function ProjectName({ editor }: { editor: Editor }): ReactElement {
  const name = useEditorValue(editor, () => projectName(editor));
  const [typed, setTyped] = useState<string>();
  const commit = (): void => {
    if (typed !== undefined) renameProject(editor, typed);
    setTyped(undefined);
  };
  return (
    <input
      className={useStyles().name}
      aria-label="Project name"
      title="Rename the project"
      maxLength={MAX_NAME_LENGTH}
      spellCheck={false}
      value={typed ?? name}
      onChange={({ target }) => setTyped(target.value)}
      onBlur={commit}
      onKeyDown={({ key }) => {
        if (key === 'Enter') commit();
        if (key === 'Escape') setTyped(undefined);
      }}
    />
  );
}

const webGlNotice: Action = {
  label: 'WebGL 2',
  help: 'The editor is running without WebGPU',
  run: (page) => page.set({ dialog: { name: 'webgl' } }),
};

/** One row at any width and in any font. A new action belongs in one of its menus. */
export function Header({ page }: { page: Page }): ReactElement {
  const { editor } = page;
  const { store } = editor;
  const styles = useStyles();
  const canUndo = useEditorValue(editor, () => !!store.peek('undo'));
  const canRedo = useEditorValue(editor, () => !!store.peek('redo'));
  const theme: Action = {
    label: useTheme() === 'dark' ? 'Light theme' : 'Dark theme',
    help: 'Switch between light and dark',
    run: toggleTheme,
  };
  return (
    <header className={styles.header}>
      <img className={styles.logo} src="icon.svg" alt="" width={22} height={22} />
      <h1 className={styles.title}>Babylon.js Tessellation</h1>
      <ProjectName editor={editor} />
      {editor.graphics.withoutWebGpu && (
        <ActionButton
          page={page}
          action={webGlNotice}
          icon={<WarningRegular color={tokens.colorStatusWarningForeground1} />}
          opensDialog
        />
      )}
      <ActionButton
        page={page}
        action={actions.undo}
        icon={<ArrowUndoRegular />}
        iconOnly
        disabled={!canUndo}
      />
      <ActionButton
        page={page}
        action={actions.redo}
        icon={<ArrowRedoRegular />}
        iconOnly
        disabled={!canRedo}
      />
      <ActionButton page={page} action={actions.examples} icon={<GridRegular />} opensDialog />
      <ActionButton
        page={page}
        action={actions.code}
        icon={<CodeRegular />}
        id="code-toggle"
        checked={page.isCodeOpen}
      />
      <ActionMenu
        page={page}
        label="File"
        icon={<FolderRegular />}
        groups={[
          [actions.open, actions.save, actions.share, actions.asCode, actions.asPage],
          [actions.export, actions.exportGlb, actions.exportStl, actions.exportForApp],
        ]}
      />
      <ActionMenu
        page={page}
        label="More"
        icon={<MoreHorizontalRegular />}
        iconOnly
        groups={[
          [actions.compareAll, actions.benchmark],
          [theme, actions.shortcuts],
        ]}
      />
      <input
        id="open-files"
        data-testid="open-files"
        type="file"
        accept={FILE_TYPES}
        multiple
        hidden
        onChange={({ target }) => {
          void openFiles(editor, [...(target.files ?? [])]);
          // Otherwise choosing the same file again would fire no event.
          target.value = '';
        }}
      />
    </header>
  );
}
