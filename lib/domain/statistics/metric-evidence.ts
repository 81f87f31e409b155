import { type Cell, logLikelihood, logMeanExp } from './likelihood';

const HARM_GRID = [1.2, 1.5, 2, 4, 10];
/** The baseline's rate is remembered over about this many units. */
const MEMORY = 500;

const odds = (rate: number) => rate / (1 - rate);

/** Evidence that the canary's rate is less than `margin` above the baseline's. */
class Safety {
  seen = 0;
  private events = 0;
  private units = 0;
  private logEqual = 0;
  private logHalfway = 0;

  constructor(readonly margin: number) {}

  add(cell: Cell) {
    this.seen++;
    const rate = (this.events + 1) / (this.units + 2);
    // A surge in both arms dilutes the odds ratio, and would fake safety.
    if (cell.x1 + cell.x0 > 2 * (cell.n1 + cell.n0) * rate + 3) return;
    const capped = Math.min(rate, 1 - 2 * this.margin);
    const atMargin = odds(capped + this.margin) / odds(capped);
    const logAtMargin = logLikelihood(cell, atMargin);
    this.logEqual += logLikelihood(cell, 1) - logAtMargin;
    this.logHalfway += logLikelihood(cell, Math.sqrt(atMargin)) - logAtMargin;
    const kept = Math.exp(-cell.n0 / MEMORY);
    this.events = kept * this.events + cell.x0;
    this.units = kept * this.units + cell.n0;
  }

  get log() {
    return logMeanExp([this.logEqual, this.logHalfway]);
  }
}

/** The evidence on one metric, block by block. Each figure is the log of an e-value, and valid however often read. */
export class MetricEvidence {
  readonly cells: Cell[] = [];
  readonly total: Cell = { n1: 0, n0: 0, x1: 0, x0: 0 };
  /** Other evidence speaks against harm. Lowering an e-value never breaks its guarantee. */
  isContradicted = false;
  private harm = HARM_GRID.map(() => 0);
  private safety?: Safety;

  add(cell: Cell) {
    this.cells.push(cell);
    for (const count of ['n1', 'n0', 'x1', 'x0'] as const) this.total[count] += cell[count];
    const logEqual = logLikelihood(cell, 1);
    this.harm = HARM_GRID.map((ratio, index) => (this.harm[index] ?? 0) + logLikelihood(cell, ratio) - logEqual);
  }

  get logHarm() {
    return Math.min(logMeanExp(this.harm), this.isContradicted ? 0 : Infinity);
  }

  /** That the canary is within this margin of the baseline. */
  logSafe(margin: number) {
    if (this.safety?.margin !== margin) this.safety = new Safety(margin);
    for (const cell of this.cells.slice(this.safety.seen)) this.safety.add(cell);
    return this.safety.log;
  }

  /** That the canary's own rate is below the margin, and so within it of any baseline. */
  logRare(margin: number) {
    const { n1, x1 } = this.total;
    return x1 * Math.log(1 / 4) + (n1 - x1) * Math.log((1 - margin / 4) / (1 - margin));
  }
}
