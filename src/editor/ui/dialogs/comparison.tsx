import {
  Button,
  makeStyles,
  ProgressBar,
  Select,
  Table,
  TableBody,
  TableCell,
  TableHeader,
  TableHeaderCell,
  TableRow,
  tokens,
} from '@fluentui/react-components';
import { useEffect, useMemo, useState, type ReactElement } from 'react';
import { tessellationOf } from '../../../babylon/mesh/lookup.ts';
import { drawChart } from '../../comparison/chart.ts';
import { compareAll, ROW_COUNT } from '../../comparison/compare.ts';
import { drawDifferences } from '../../comparison/difference-view.ts';
import { surfaceLabels, type Surface } from '../../comparison/reference.ts';
import {
  barShare,
  cellText,
  columns,
  describeView,
  resultsCsv,
  type Results,
  type Row,
} from '../../comparison/results.ts';
import { drawSheet } from '../../comparison/sheet.ts';
import { download } from '../browser.ts';
import { useCanvas } from '../hooks.ts';
import type { Page } from '../page.ts';
import { Modal, useTableClass } from './modal.tsx';

const barColors = { cost: '#8b7ad6', error: '#e0684b' };

const useStyles = makeStyles({
  note: {
    margin: 0,
    color: tokens.colorNeutralForeground3,
    fontSize: tokens.fontSizeBase200,
    '& strong': { color: tokens.colorStatusWarningForeground1, fontWeight: 'normal' },
  },
  figures: { display: 'flex', flexWrap: 'wrap', alignItems: 'start', columnGap: '20px' },
  picture: { '& canvas': { display: 'block', width: '100%' } },
  unit: { display: 'block', color: tokens.colorNeutralForeground3, fontWeight: 'normal', whiteSpace: 'pre' },
  row: {
    cursor: 'pointer',
    // The row itself shows that it is selected. Its radio button is there for the keyboard.
    '& input': { position: 'absolute', opacity: 0 },
    ':has(:focus-visible)': { outline: `1px solid ${tokens.colorBrandStroke1}` },
    ':has(:checked)': { backgroundColor: tokens.colorNeutralBackground1Selected },
  },
  number: {
    display: 'inline-block',
    width: '18px',
    marginRight: '8px',
    color: tokens.colorNeutralForeground3,
    textAlign: 'right',
  },
  bar: { backgroundRepeat: 'no-repeat', backgroundPosition: 'right 8px bottom 1px' },
  reference: { display: 'flex', alignItems: 'center', columnGap: '8px', marginRight: 'auto' },
});

function Picture({
  canvas,
  label,
  width,
}: {
  canvas: HTMLCanvasElement;
  label: string;
  width?: number;
}): ReactElement {
  return (
    <div
      ref={useCanvas(canvas)}
      className={useStyles().picture}
      // On a phone it scrolls sideways, as the table does.
      style={{ width, minWidth: width ?? 600 }}
      role="img"
      aria-label={label}
    />
  );
}

interface ResultsProps {
  results: Results;
  selected?: Row;
  onSelect(row: Row): void;
}

function ResultsTable({ results: { rows }, selected, onSelect }: ResultsProps): ReactElement {
  const styles = useStyles();
  return (
    <Table size="extra-small" className={useTableClass()} style={{ flex: 1, width: 'auto' }}>
      <TableHeader>
        <TableRow>
          <TableHeaderCell>Technique</TableHeaderCell>
          {columns.map(({ key, label, unit }) => (
            <TableHeaderCell key={key}>
              <span>
                {label}
                <small className={styles.unit}>{unit || ' '}</small>
              </span>
            </TableHeaderCell>
          ))}
        </TableRow>
      </TableHeader>
      <TableBody>
        {rows.map((row, index) => (
          <TableRow
            key={row.label}
            className={styles.row}
            onClick={({ currentTarget }) => {
              currentTarget.querySelector('input')!.focus();
              onSelect(row);
            }}
          >
            <TableCell>
              <input
                type="radio"
                name="technique"
                aria-label={row.label}
                checked={row === selected}
                readOnly
              />
              {/* Its number in the chart. */}
              <small className={styles.number}>{index + 1}</small>
              <span>{row.label}</span>
            </TableCell>
            {columns.map((column) => (
              <TableCell
                key={column.key}
                className={styles.bar}
                style={{
                  backgroundImage: `linear-gradient(${barColors[column.kind]} 0 0)`,
                  backgroundSize: `calc(${barShare(rows, row, column)} * (100% - 16px)) 3px`,
                }}
              >
                {cellText(row, column)}
              </TableCell>
            ))}
          </TableRow>
        ))}
      </TableBody>
    </Table>
  );
}

/** The table, the chart and the selected row's differences. */
function ResultsView(props: ResultsProps): ReactElement {
  const { results, selected } = props;
  const styles = useStyles();
  const chart = useMemo(() => drawChart(results.rows, selected), [results, selected]);
  const differences = useMemo(() => selected && drawDifferences(results, selected), [results, selected]);
  return (
    <>
      <p className={styles.note}>
        {describeView(results)} <strong>{results.timingNotice}</strong>
        <br />
        Reference: {results.reference} {results.adaptive}
      </p>
      <div className={styles.figures}>
        <ResultsTable {...props} />
        <Picture canvas={chart} label="Image error against cost" width={300} />
      </div>
      {differences && (
        <Picture canvas={differences} label={`Where ${selected!.label} differs from the reference`} />
      )}
    </>
  );
}

interface Run {
  isRunning: boolean;
  results?: Results;
  error?: string;
}

/** Measures every technique. Closing it cancels the run. */
export default function ComparisonDialog({ page }: { page: Page }): ReactElement {
  const { editor } = page;
  const styles = useStyles();
  // The surface that the user is looking at is the best guess at the one they mean.
  const [surface, setSurface] = useState<Surface>(() => {
    const mesh = editor.sync.content?.parts[0]?.mesh;
    return (mesh && tessellationOf(mesh)?.settings.smoothing?.method) ?? 'flat';
  });
  const [{ isRunning, results, error }, setRun] = useState<Run>({ isRunning: true });
  const [selectedLabel, setSelectedLabel] = useState<string>();
  const selected = results?.rows.find(({ label }) => label === selectedLabel) ?? results?.rows[0];

  useEffect(() => {
    const closing = new AbortController();
    const onProgress = (results: Results): void =>
      setRun({ isRunning: true, results: { ...results, rows: [...results.rows] } });
    setRun({ isRunning: true });
    editor.status
      .runExclusive(() => compareAll(editor, { surface, signal: closing.signal, onProgress }))
      .then(
        () => setRun((run) => ({ ...run, isRunning: false })),
        ({ message }: Error) => setRun((run) => ({ ...run, isRunning: false, error: message })),
      );
    return () => closing.abort();
  }, [editor, surface]);

  const footer = isRunning ? (
    <>
      <ProgressBar
        style={{ flex: 1 }}
        max={ROW_COUNT + 1}
        value={results ? results.rows.length + 1 : 0}
        aria-label="Comparison progress"
      />
      <Button onClick={() => page.set({ dialog: undefined })}>Cancel</Button>
    </>
  ) : (
    !error && (
      <>
        <label className={styles.reference}>
          Reference surface
          <Select value={surface} onChange={(_, { value }) => setSurface(value as Surface)}>
            {Object.entries(surfaceLabels).map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </Select>
        </label>
        <Button
          onClick={() => download('comparison.csv', new Blob([resultsCsv(results!)], { type: 'text/csv' }))}
        >
          Save CSV
        </Button>
        <Button
          onClick={() => drawSheet(results!, selected!).toBlob((png) => download('comparison.png', png!))}
        >
          Save PNG
        </Button>
      </>
    )
  );
  return (
    // The scene flickers from one technique to the next while they are measured.
    <Modal page={page} title="Compare all techniques" width={1150} isOpaque={isRunning} footer={footer}>
      <p role="status" className={styles.note}>
        {error ?? (!results && 'Rendering the reference…')}
      </p>
      {results && (
        <ResultsView
          results={results}
          selected={selected}
          onSelect={({ label }) => setSelectedLabel(label)}
        />
      )}
    </Modal>
  );
}
