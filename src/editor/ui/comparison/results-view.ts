import { create } from '../elements.ts';
import { drawChart } from '../../comparison/chart.ts';
import { drawDifferences } from '../../comparison/difference-view.ts';
import {
  barShare,
  cellText,
  columns,
  describeView,
  type Results,
  type Row,
} from '../../comparison/results.ts';

const described = (canvas: HTMLCanvasElement, ariaLabel: string): HTMLCanvasElement =>
  Object.assign(canvas, { role: 'img', ariaLabel });

/** The table, the chart and the selected row's differences. */
export class ResultsView {
  readonly element = create('div');
  results?: Results;
  private chosenLabel?: string;
  private readonly chart = create('div', { className: 'chart' });
  private readonly differences = create('div', { className: 'differences' });

  get selected(): Row | undefined {
    const rows = this.results?.rows ?? [];
    return rows.find(({ label }) => label === this.chosenLabel) ?? rows[0];
  }

  show(results: Results | undefined): void {
    this.results = results;
    this.element.replaceChildren();
    if (!results) return;
    const notice = create('strong', {}, results.timingNotice ?? '');
    this.element.append(
      create('p', {}, `${describeView(results)} `, notice, create('br'), `Reference: ${results.reference}`),
      create('div', { className: 'figures' }, this.createTable(results.rows), this.chart),
      this.differences,
    );
    this.drawSelection(results);
  }

  private createTable(rows: Row[]): HTMLTableElement {
    const headings = columns.map(({ label, unit }) => create('th', {}, label, create('small', {}, unit)));
    return create(
      'table',
      {},
      create('thead', {}, create('tr', {}, create('th', {}, 'Technique'), ...headings)),
      create('tbody', {}, ...rows.map((row) => this.createRow(rows, row))),
    );
  }

  private createRow(rows: Row[], row: Row): HTMLElement {
    const radio = create('input', { type: 'radio', name: 'technique', checked: row === this.selected });
    const cells = columns.map((column) => {
      const cell = create('td', { className: column.kind }, cellText(row, column));
      cell.style.setProperty('--share', String(barShare(rows, row, column)));
      return cell;
    });
    const onclick = (): void => {
      radio.checked = true;
      radio.focus();
      this.chosenLabel = row.label;
      this.drawSelection(this.results!);
    };
    return create('tr', { onclick }, create('td', {}, create('label', {}, radio, row.label)), ...cells);
  }

  private drawSelection(results: Results): void {
    const { selected } = this;
    this.chart.replaceChildren(described(drawChart(results.rows, selected), 'Image error against cost'));
    this.differences.replaceChildren();
    if (!selected) return;
    const differences = drawDifferences(results, selected);
    this.differences.append(described(differences, `Where ${selected.label} differs from the reference`));
  }
}
