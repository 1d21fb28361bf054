import { makeStyles, tokens } from '@fluentui/react-components';
import { useLayoutEffect, useRef, useState, type ReactElement, type ReactNode } from 'react';
import { SHEET, TOUCH } from '../screens.ts';

/** How the user left the pane. It outlives the pane, which is mounted again for each scene. */
const left: { scrollTop: number; isSheetUp: boolean; focused?: string; subject?: symbol } = {
  scrollTop: 0,
  isSheetUp: true,
};

const THUMB = {
  boxSizing: 'border-box',
  width: 'var(--thumb)',
  height: 'var(--thumb)',
  border: `3px solid ${tokens.colorCompoundBrandBackground}`,
  borderRadius: '50%',
  backgroundColor: '#fff',
} as const;

const useStyles = makeStyles({
  pane: {
    flex: 1,
    minHeight: 0,
    padding: '0 14px 8px',
    overflow: 'hidden auto',
    overscrollBehavior: 'contain',
    scrollbarWidth: 'thin',
    // What takes the focus must not lie under the modes.
    [SHEET]: { scrollPaddingTop: '96px' },
    // The Inspector's lines, made quieter.
    '& .fui-Text': { fontWeight: 'normal' },
    '& .fui-Label .fui-Text': { whiteSpace: 'normal' },
    '& .fui-MessageBar': { marginBlock: '6px' },
    '& div:has(> .fui-Dropdown)': { width: '172px' },
    '@media (hover: hover)': {
      '& [data-line]:not(:hover) .fui-InfoButton:not(:focus-visible, [aria-expanded=true])': { opacity: 0 },
    },
    '& [data-line] > div:hover': { borderTopColor: 'transparent', borderBottomColor: 'transparent' },
    '& [type=range]': {
      '--thumb': '16px',
      appearance: 'none',
      height: '20px',
      borderRadius: tokens.borderRadiusMedium,
      background: `linear-gradient(90deg, ${tokens.colorCompoundBrandBackground} calc(var(--thumb) / 2 + var(--share) * (100% - var(--thumb))), ${tokens.colorNeutralStroke1} 0) center / 100% 4px no-repeat`,
      cursor: 'pointer',
      // An upward swipe that starts on it scrolls the pane.
      touchAction: 'pan-y',
    },
    '& [type=range]::-webkit-slider-thumb': { ...THUMB, appearance: 'none' },
    '& [type=range]::-moz-range-thumb': THUMB,
    [TOUCH]: {
      '& [type=range]': { '--thumb': '24px', height: '32px' },
      '& :is([data-line] input:not([type]), .fui-Dropdown, .fui-Button)': { minHeight: '36px' },
    },
  },
  handle: {
    display: 'none',
    flex: 'none',
    height: '24px',
    border: 'none',
    outlineOffset: '-2px',
    background: `linear-gradient(${tokens.colorNeutralStrokeAccessible} 0 0) center / 36px 3px no-repeat`,
    cursor: 'pointer',
    touchAction: 'none',
    [SHEET]: {
      display: 'block',
      '&[aria-expanded=false] + * > :not([role=radiogroup])': { display: 'none' },
    },
  },
});

/** The least movement, in pixels, that is a swipe and not a tap. */
const SWIPE = 12;

/** A new scene's statistics come a moment after its pane, which is padded until then. */
function scrollTo(pane: HTMLElement, top: number): void {
  const lacking = top + pane.clientHeight - pane.scrollHeight;
  if (lacking > 0) {
    pane.style.paddingBottom = `${parseFloat(getComputedStyle(pane).paddingBottom) + lacking}px`;
    setTimeout(() => (pane.style.paddingBottom = ''), 2000);
  }
  pane.scrollTop = top;
}

/** Puts the scroll position and the keyboard's focus back once the pane shows, and notes the focus when it goes. */
function keepPlace(pane: HTMLElement): () => void {
  const shown = new ResizeObserver(() => {
    if (pane.clientHeight === 0) return;
    scrollTo(pane, left.scrollTop);
    if (left.focused && document.activeElement === document.body)
      pane.querySelector<HTMLElement>(left.focused)?.focus();
    left.focused = undefined;
  });
  shown.observe(pane);
  return () => {
    shown.disconnect();
    const control = pane.querySelector(':focus-visible');
    const label = control?.ariaLabel;
    left.focused = label
      ? `[aria-label="${CSS.escape(label)}"]`
      : control
        ? '[name=mode]:checked'
        : undefined;
  };
}

/** What scrolls in the side pane. Under the scene, a handle lowers it until only the modes show. Another `subject` starts at the top. */
export function PaneFrame({ subject, children }: { subject?: symbol; children: ReactNode }): ReactElement {
  const styles = useStyles();
  const pane = useRef<HTMLDivElement>(null);
  const swipe = useRef({ from: 0, distance: 0 });
  const [isUp, setUp] = useState(left.isSheetUp);
  const raise = (isRaised: boolean): void => setUp((left.isSheetUp = isRaised));
  useLayoutEffect(() => {
    if (subject !== left.subject) Object.assign(left, { subject, scrollTop: 0 });
    return keepPlace(pane.current!);
  }, [subject]);
  return (
    <>
      <button
        id="sheet-handle"
        className={styles.handle}
        aria-label="Settings"
        aria-expanded={isUp}
        onPointerDown={({ currentTarget, pointerId, clientY }) => {
          currentTarget.setPointerCapture(pointerId);
          swipe.current = { from: clientY, distance: 0 };
        }}
        onPointerUp={({ clientY }) => {
          const distance = (swipe.current.distance = clientY - swipe.current.from);
          if (Math.abs(distance) > SWIPE) raise(distance < 0);
        }}
        onClick={({ detail }) => (detail === 0 || Math.abs(swipe.current.distance) <= SWIPE) && raise(!isUp)}
      />
      <div
        ref={pane}
        data-editor-pane
        className={styles.pane}
        onScroll={({ currentTarget }) => (left.scrollTop = currentTarget.scrollTop)}
      >
        {children}
      </div>
    </>
  );
}
