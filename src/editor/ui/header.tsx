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
  useRestoreFocusTarget,
  type ButtonProps,
} from '@fluentui/react-components';
import {
  ArrowRedoRegular,
  ArrowUndoRegular,
  CodeRegular,
  FolderRegular,
  GridRegular,
  MoreHorizontalRegular,
  SplitVerticalRegular,
  WarningRegular,
} from '@fluentui/react-icons';
import { useState, type ReactElement } from 'react';
import { EXTENSIONS } from '../../io/file-roles.ts';
import { openFiles } from '../project/open.ts';
import { actions, keysText, tooltipOf, type Action } from './actions.ts';
import { useEditorValue } from './hooks.ts';
import type { Page } from './page.ts';
import { toggleTheme, useTheme } from './theme.tsx';

const FILE_TYPES = ['tessellation', ...EXTENSIONS].map((extension) => `.${extension}`).join();

/** Below this width buttons are icons, whose size no font changes. */
const NARROW = '@media (max-width: 899px)';
const PHONE = '@media (max-width: 599px)';

const useStyles = makeStyles({
  header: {
    gridArea: 'header',
    display: 'flex',
    alignItems: 'center',
    columnGap: '4px',
    paddingInline: '12px 6px',
    borderBottom: `1px solid ${tokens.colorNeutralStroke2}`,
    backgroundColor: tokens.colorNeutralBackground1,
    whiteSpace: 'nowrap',
    [PHONE]: { columnGap: 0, paddingInline: '4px' },
  },
  logo: { marginRight: '4px', [PHONE]: { display: 'none' } },
  title: {
    margin: '0 12px 0 0',
    overflow: 'hidden',
    // It gives way first, in a wide font.
    flexShrink: 1000,
    fontSize: tokens.fontSizeBase400,
    textOverflow: 'ellipsis',
    '& span': { color: tokens.colorNeutralForeground3, fontWeight: 'normal' },
    '@media (max-width: 1199px)': { '& span': { display: 'none' } },
    [NARROW]: { position: 'absolute', clipPath: 'inset(50%)' },
  },
  button: {
    minWidth: '32px',
    paddingInline: '8px',
    '& .fui-Button__icon': { margin: 0, flex: 'none' },
    [NARROW]: { paddingInline: '5px' },
  },
  label: { marginLeft: '6px', overflow: 'hidden', textOverflow: 'ellipsis', [NARROW]: { display: 'none' } },
  count: {
    flex: '1 0 auto',
    margin: '0 4px',
    textAlign: 'right',
    fontVariantNumeric: 'tabular-nums',
    '& output': { fontWeight: tokens.fontWeightSemibold },
    [PHONE]: { fontSize: tokens.fontSizeBase200, '& span': { display: 'none' } },
  },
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
    ...useRestoreFocusTarget(),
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
  },
): ReactElement {
  const { page, action, id, checked, disabled } = props;
  const common = {
    ...useButton({ ...props, label: action.label }),
    id,
    title: tooltipOf(action),
    // A button that is wholly disabled would drop the keyboard's focus.
    disabledFocusable: disabled,
    onClick: () => action.run(page),
  };
  return checked === undefined ? <Button {...common} /> : <ToggleButton {...common} checked={checked} />;
}

/** A divider parts the groups. */
function ActionMenu(props: ButtonOptions & { page: Page; groups: Action[][] }): ReactElement {
  const { page, groups } = props;
  const [isOpen, setOpen] = useState(false);
  const { withoutWebGpu } = page.editor.graphics;
  const item = (action: Action): ReactElement => {
    const isOff = !!(action.needsWebGpu && withoutWebGpu);
    return (
      <MenuItem
        key={action.label}
        data-testid={isOpen ? action.testId : undefined}
        disabled={isOff}
        title={isOff ? `This needs WebGPU: it times compute shaders. ${withoutWebGpu}` : action.help}
        secondaryContent={action.keys && keysText(action.keys)}
        onClick={() => action.run(page)}
      >
        {action.label}
      </MenuItem>
    );
  };
  // A closed menu has no items in the page, but outside programs may still send a click to a test id.
  const standIns = isOpen ? [] : groups.flat().filter(({ testId }) => testId);
  return (
    <>
      <Menu open={isOpen} onOpenChange={(_, { open }) => setOpen(open)}>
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
        <button key={action.testId} hidden data-testid={action.testId} onClick={() => action.run(page)} />
      ))}
    </>
  );
}

function TriangleCount({ page: { editor } }: { page: Page }): ReactElement {
  const triangles = useEditorValue(editor, () => editor.viewport.triangles.current);
  const lines = useEditorValue(editor, () => editor.viewport.lines.current);
  const [count, unit] = !triangles && lines ? [lines, 'segments'] : [triangles, 'triangles'];
  return (
    <p className={useStyles().count}>
      <output data-testid="triangles">{count?.toLocaleString('en')}</output>
      {count !== undefined && <span> {unit}</span>}
    </p>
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
  const isSplit = useEditorValue(editor, () => store.document?.split ?? false);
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
      <h1 className={styles.title}>
        Tessellation <span>for Babylon.js</span>
      </h1>
      <ActionMenu
        page={page}
        label="File"
        icon={<FolderRegular />}
        groups={[
          [actions.open, actions.save, actions.share, actions.asCode],
          [actions.export, actions.exportGlb, actions.exportStl, actions.exportForApp],
        ]}
      />
      <ActionButton page={page} action={actions.examples} icon={<GridRegular />} />
      <ActionButton
        page={page}
        action={actions.code}
        icon={<CodeRegular />}
        id="code-toggle"
        checked={page.isCodeOpen}
      />
      <ActionButton page={page} action={actions.compare} icon={<SplitVerticalRegular />} checked={isSplit} />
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
      <TriangleCount page={page} />
      {editor.graphics.withoutWebGpu && (
        <ActionButton
          page={page}
          action={webGlNotice}
          icon={<WarningRegular color={tokens.colorStatusWarningForeground1} />}
        />
      )}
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
