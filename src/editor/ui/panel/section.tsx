import { makeStyles, tokens } from '@fluentui/react-components';
import { ChevronRightRegular } from '@fluentui/react-icons';
import { useReducer, type ReactElement, type ReactNode } from 'react';
import { TOUCH } from '../screens.ts';

/** What the user has opened or folded, by title. It outlives the pane, which is mounted again for each scene. */
const chosen = new Map<string, boolean>();

const useStyles = makeStyles({
  section: {
    borderTop: `1px solid ${tokens.colorNeutralStroke2}`,
    '&[open]': { paddingBottom: '10px' },
    '&[open] > summary > svg': { rotate: '90deg' },
  },
  title: {
    display: 'flex',
    alignItems: 'center',
    justifyContent: 'space-between',
    height: '36px',
    fontWeight: tokens.fontWeightSemibold,
    cursor: 'pointer',
    userSelect: 'none',
    '::-webkit-details-marker': { display: 'none' },
    [TOUCH]: { height: '44px' },
  },
});

/** Until the user chooses, it is open if it is `inUse`. Its content is mounted while it is folded, too. */
export function Section(props: { title: string; inUse?: boolean; children: ReactNode }): ReactElement {
  const { title, inUse = false, children } = props;
  const styles = useStyles();
  const [, refresh] = useReducer((count: number) => count + 1, 0);
  const isOpen = chosen.get(title) ?? inUse;
  return (
    <details
      className={styles.section}
      open={isOpen}
      onToggle={({ currentTarget: { open } }) => {
        if (open !== isOpen) chosen.set(title, open);
        refresh();
      }}
    >
      <summary className={styles.title}>
        {title}
        <ChevronRightRegular />
      </summary>
      {children}
    </details>
  );
}
