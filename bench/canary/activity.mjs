import { LONG_WINDOWS } from '@/lib/domain/release/metrics';

/**
 * The backstop's tallies under one share. The server reads them from the turns at every look, which is too slow for
 * thousands of rollouts, so here each customer is filed under the look at which they last had each event.
 */
export class Activity {
  looks = [];
  pending = [];

  /** `delay` is the long window, in looks. */
  constructor(metrics, delay) {
    Object.assign(this, { metrics, delay, width: metrics.length + 2 });
    // Outcomes with the long window are known that much later, so they have a count of customers of their own.
    this.isLate = metrics.map(({ window }) => window === LONG_WINDOWS);
    this.total = new Int32Array(2 * this.width);
  }

  unitsColumn = (late) => this.metrics.length + Number(late);

  mark({ customer, canary }, column, look) {
    const at = column + (canary ? this.width : 0);
    if (customer && customer.activity !== this) Object.assign(customer, { activity: this, last: [] });
    const last = customer?.last[column];
    if (last === undefined) this.total[at]++;
    else this.looks[last][at]--;
    this.looks[look][at]++;
    if (customer) customer.last[column] = look;
  }

  /** The conversations of the next look. */
  add(conversations) {
    const look = this.looks.push(new Int32Array(2 * this.width)) - 1;
    const file = (all, late, at) => {
      for (const each of all) {
        this.mark(each, this.unitsColumn(late), at);
        for (const event of each.events) if (this.isLate[event] === late) this.mark(each, event, at);
      }
    };
    file(conversations, false, look);
    if (this.pending.push(conversations) > this.delay) file(this.pending.shift(), true, look - this.delay);
  }

  /** Over so many of the latest looks. */
  tally(length) {
    let sums = this.total;
    if (length < this.looks.length) {
      sums = new Int32Array(2 * this.width);
      for (const look of this.looks.slice(-length)) for (let at = 0; at < sums.length; at++) sums[at] += look[at];
    }
    const tally = {};
    for (const [event, { key }] of this.metrics.entries()) {
      const units = this.unitsColumn(this.isLate[event]);
      tally[key] = { n1: sums[this.width + units], n0: sums[units], x1: sums[this.width + event], x0: sums[event] };
    }
    return tally;
  }
}
