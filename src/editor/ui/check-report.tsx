import { Button, makeStyles, mergeClasses } from '@fluentui/react-components';
import { DismissRegular } from '@fluentui/react-icons';
import { useEffect, type ReactElement } from 'react';
import type { CheckResult } from '../export/actions.ts';
import { drawFaults, faultKinds } from '../export/fault-view.ts';
import { counted } from './counted.ts';
import type { Page } from './page.ts';

const useStyles = makeStyles({
  report: { alignSelf: 'end', display: 'flex', alignItems: 'start', columnGap: '8px', pointerEvents: 'auto' },
  swatch: {
    display: 'inline-block',
    width: '14px',
    height: '3px',
    marginRight: '8px',
    verticalAlign: 'middle',
  },
});

const millimetres = (length: number): string => `${Number(length.toPrecision(2))} mm`;

function describe({ checked, minWall }: CheckResult, { key, label }: (typeof faultKinds)[number]): string {
  const count = checked[key].length / 6;
  if (key === 'insideOut') return count > 0 ? 'Some faces are inside out' : 'No face is inside out';
  if (key !== 'thinWalls') return counted(count, label);
  if (count === 0) return `No wall is under ${millimetres(minWall)}`;
  const thinnest = (minWall * checked.thinnestWall!) / checked.minWall;
  return `Walls under ${millimetres(minWall)}, down to ${millimetres(thinnest)}`;
}

/** Says what a check found, and draws it through the model until the project changes. */
export function CheckReport(props: { page: Page; check: CheckResult; className: string }): ReactElement {
  const {
    page: { editor, set },
    check,
  } = props;
  const styles = useStyles();
  useEffect(() => {
    const meshes = drawFaults(editor.viewport.scene, check);
    editor.frames.invalidate();
    // The user turns the model in order to find the faults.
    const observer = editor.store.onChanged.add(({ kind, isNewProject }) => {
      if (kind !== 'view' || isNewProject) set({ check: undefined });
    });
    return () => {
      observer.remove();
      for (const mesh of meshes) mesh.dispose();
      editor.frames.invalidate();
    };
  }, [editor, check, set]);
  const { checked } = check;
  return (
    <div id="check-report" className={mergeClasses(props.className, styles.report)} role="status">
      <div>
        <strong>
          {checked.isPrintable ? 'Ready to print' : 'Not printable'}, with{' '}
          {counted(checked.triangles, 'triangle')}
        </strong>
        {faultKinds.map((kind) => (
          <div key={kind.key}>
            <span
              className={styles.swatch}
              style={{ background: checked[kind.key].length > 0 ? kind.color : '#888' }}
            />
            {describe(check, kind)}
          </div>
        ))}
      </div>
      <Button
        appearance="transparent"
        size="small"
        icon={<DismissRegular color="#f2f2f2" />}
        aria-label="Dismiss the check"
        onClick={() => set({ check: undefined })}
      />
    </div>
  );
}
