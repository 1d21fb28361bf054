import { makeStyles, tokens } from '@fluentui/react-components';
import { useEffect, useRef, type ReactElement } from 'react';
import { modeNames, modes, type Mode, type ModeName } from '../../../io/project/modes.ts';
import { edit } from '../../commands.ts';
import type { Editor } from '../../editor.ts';
import { obstacleIn } from '../../state/needs-webgpu.ts';
import { SHEET, TOUCH } from '../screens.ts';

export const modeSummaries: Record<ModeName, string> = {
  'normal-map': 'Shades the input’s own triangles as if they had the relief.',
  parallax: 'Shifts the textures by one height lookup.',
  'steep-parallax': 'Steps each pixel’s ray down through layers of the height map.',
  'parallax-occlusion': 'Steps through layers, and blends the last two.',
  'vertex-only': 'Displaces only the vertices that the input has.',
  fixed: 'Cuts every triangle alike.',
  distance: 'Cuts less finely with distance from the camera.',
  edge: 'Aims for edges of one length on screen.',
  adaptive: 'Cuts only as finely as the shape needs.',
  phong: 'Bends triangles to follow their normals.',
  pn: 'Bends triangles into cubic patches.',
  subdivision: 'Rounds the mesh into its Catmull-Clark surface.',
  local: 'Cuts finely around a centre.',
  poke: 'Raises the centre of each triangle.',
};

const groupOf = ({ density, smoothing }: Mode): string =>
  density === 'none' ? 'No new triangles' : smoothing ? 'Tessellate and smooth' : 'Tessellate';

const groups = [...new Set(Object.values(modes).map(groupOf))].map((title) => ({
  title,
  names: modeNames.filter((name) => groupOf(modes[name]) === title),
}));

const useStyles = makeStyles({
  picker: {
    [SHEET]: {
      position: 'sticky',
      top: 0,
      zIndex: 1,
      display: 'flex',
      gap: '4px',
      overflowX: 'auto',
      scrollbarWidth: 'thin',
      marginInline: '-14px',
      padding: '2px 14px 8px',
      backgroundColor: tokens.colorNeutralBackground2,
      '& div': { display: 'contents' },
    },
    // A narrower sheet has one row, which scrolls sideways.
    '@container main (width >= 560px)': { flexWrap: 'wrap' },
  },
  title: {
    margin: '10px 0 4px',
    color: tokens.colorNeutralForeground3,
    fontSize: tokens.fontSizeBase200,
    lineHeight: tokens.lineHeightBase200,
    [SHEET]: { display: 'none' },
  },
  row: { display: 'flex', flexWrap: 'wrap', gap: '4px' },
  mode: {
    position: 'relative',
    flex: '1 0 28%',
    boxSizing: 'border-box',
    minWidth: 'max-content',
    paddingInline: '8px',
    borderRadius: tokens.borderRadiusLarge,
    backgroundColor: tokens.colorNeutralBackground1Selected,
    fontSize: '13px',
    lineHeight: '30px',
    textAlign: 'center',
    whiteSpace: 'nowrap',
    ':hover:not(:has(:checked))': { backgroundColor: tokens.colorNeutralStroke1 },
    ':has(:checked)': {
      backgroundColor: tokens.colorBrandBackground,
      color: tokens.colorNeutralForegroundOnBrand,
    },
    ':has(:focus-visible)': { outline: `2px solid ${tokens.colorStrokeFocus2}` },
    ':has([aria-description])': { textDecorationLine: 'line-through' },
    '& input': {
      position: 'absolute',
      inset: 0,
      width: '100%',
      height: '100%',
      margin: 0,
      opacity: 0,
      cursor: 'pointer',
    },
    [TOUCH]: { lineHeight: '40px' },
    [SHEET]: { flex: '1 0 auto', paddingInline: '10px' },
  },
});

/** Every mode, one click away. One that WebGL 2 cannot show is struck out, and choosing it gives the reason. */
export function ModePicker({ editor, mode }: { editor: Editor; mode: ModeName }): ReactElement {
  const styles = useStyles();
  const picker = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const row = picker.current!;
    const centring = new ResizeObserver(() => {
      const { offsetLeft, offsetWidth } = row.querySelector(':checked')!.parentElement!;
      row.scrollLeft = offsetLeft - (row.clientWidth - offsetWidth) / 2;
    });
    centring.observe(row);
    return () => centring.disconnect();
  }, [mode]);
  const option = (name: ModeName): ReactElement => {
    const { label, key } = modes[name];
    const obstacle = editor.graphics.withoutWebGpu && obstacleIn({ mode: name });
    return (
      <label
        key={name}
        className={styles.mode}
        title={obstacle ?? modeSummaries[name] + (key ? ` (${key})` : '')}
      >
        <input
          type="radio"
          name="mode"
          checked={name === mode}
          aria-description={obstacle}
          onChange={() => edit(editor, { mode: name })}
          // After a click, the arrow keys go on steering an example.
          onClick={({ detail, currentTarget }) => detail > 0 && currentTarget.blur()}
        />
        {label}
      </label>
    );
  };
  return (
    <div ref={picker} className={styles.picker} role="radiogroup" aria-label="Mode">
      {groups.map(({ title, names }) => (
        <div key={title}>
          <p className={styles.title}>{title}</p>
          <div className={styles.row}>{names.map(option)}</div>
        </div>
      ))}
    </div>
  );
}
