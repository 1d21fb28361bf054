import {
  Button,
  Dialog,
  DialogActions,
  DialogBody,
  DialogContent,
  DialogSurface,
  DialogTitle,
  makeStyles,
  Table,
  TableBody,
  TableCell,
  TableHeader,
  TableHeaderCell,
  TableRow,
  tokens,
} from '@fluentui/react-components';
import { DismissRegular } from '@fluentui/react-icons';
import type { ReactElement, ReactNode } from 'react';
import type { Page } from '../page.ts';
import { PHONE } from '../screens.ts';

const useStyles = makeStyles({
  surface: { [PHONE]: { padding: '16px' } },
  body: { maxHeight: 'calc(94dvh - 48px)' },
  footer: {
    paddingTop: '8px',
    alignItems: 'center',
    justifyContent: 'end',
    flexWrap: 'wrap',
    // Fluent would stack them.
    '@media screen and (max-width: 480px)': { flexDirection: 'row' },
    gridColumnStart: 1,
    width: '100%',
  },
  table: {
    tableLayout: 'auto',
    marginBlock: '8px',
    fontVariantNumeric: 'tabular-nums',
    whiteSpace: 'nowrap',
    '& th': { fontWeight: tokens.fontWeightSemibold },
    '& :is(th, td):not(:first-child), & th:not(:first-child) > *': {
      justifyContent: 'end',
      textAlign: 'right',
    },
  },
});

/** The class of a table of figures. */
export const useTableClass = (): string => useStyles().table;

interface ModalProps {
  page: Page;
  title: string;
  /** In pixels. A narrow window makes it less. */
  width?: number;
  /** Hides the scene, rather than dimming it. */
  isOpaque?: boolean;
  footer?: ReactNode;
  children: ReactNode;
}

/** The frame of every dialog. Escape and its own button close it, which unmounts it. */
export function Modal({ page, title, width = 560, isOpaque, footer, children }: ModalProps): ReactElement {
  const styles = useStyles();
  const close = (): void => page.set({ dialog: undefined });
  return (
    // A click beside it must not cancel a long task.
    <Dialog open surfaceMotion={null} onOpenChange={(_, { type }) => type !== 'backdropClick' && close()}>
      <DialogSurface
        className={styles.surface}
        style={{ maxWidth: `min(${width}px, 96vw)` }}
        backdropMotion={null}
        backdrop={{ style: { background: isOpaque ? tokens.colorNeutralBackground4 : undefined } }}
      >
        <DialogBody className={styles.body}>
          <DialogTitle
            action={
              <Button appearance="subtle" icon={<DismissRegular />} aria-label="Close" onClick={close} />
            }
          >
            {title}
          </DialogTitle>
          {/* The keyboard can scroll it only if it takes the focus. */}
          <DialogContent tabIndex={0} style={{ overflowX: 'auto' }}>
            {children}
          </DialogContent>
          {footer && (
            <DialogActions fluid className={styles.footer}>
              {footer}
            </DialogActions>
          )}
        </DialogBody>
      </DialogSurface>
    </Dialog>
  );
}

/** The first row is the header. */
export function TextTable({
  rows: [header, ...rows],
  wraps,
}: {
  rows: string[][];
  wraps?: boolean;
}): ReactElement {
  return (
    <Table size="extra-small" className={useTableClass()} style={wraps ? { whiteSpace: 'normal' } : {}}>
      <TableHeader>
        <TableRow>
          {header.map((cell, index) => (
            <TableHeaderCell key={index}>{cell}</TableHeaderCell>
          ))}
        </TableRow>
      </TableHeader>
      <TableBody>
        {rows.map((cells, row) => (
          <TableRow key={row}>
            {cells.map((cell, index) => (
              <TableCell key={index}>{cell}</TableCell>
            ))}
          </TableRow>
        ))}
      </TableBody>
    </Table>
  );
}
