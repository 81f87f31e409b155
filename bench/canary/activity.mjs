import { LONG_WINDOWS, METRICS } from '@/lib/domain/release/watch';
import { RATES } from './scenarios.mjs';

const NAMES = Object.keys(RATES);
/** Outcomes with the long window are known that much later, so they have a count of customers of their own. */
const isLate = (name) => METRICS[name].window === LONG_WINDOWS;
const [SEEN, SETTLED] = [NAMES.length, NAMES.length + 1];
const WIDTH = NAMES.length + 2;

/**
 * The backstop's tallies under one share. The server reads them from the turns at every look, which is too slow for
 * thousands of rollouts, so here each customer is filed under the look at which they last had each event.
 */
export class Activity {
  looks = [];
  total = new Int32Array(2 * WIDTH);

  /** `delay` is the long window, in looks. */
  constructor(delay) {
    this.delay = delay;
    this.pending = [];
  }

  mark({ customer, canary }, column, look) {
    const at = column + (canary ? WIDTH : 0);
    if (customer && customer.activity !== this) Object.assign(customer, { activity: this, last: [] });
    const last = customer?.last[column];
    if (last === undefined) this.total[at]++;
    else this.looks[last][at]--;
    this.looks[look][at]++;
    if (customer) customer.last[column] = look;
  }

  /** The conversations of the next look. */
  add(conversations) {
    const look = this.looks.push(new Int32Array(2 * WIDTH)) - 1;
    const file = (all, late, at) => {
      const bits = [...NAMES.keys()].filter((bit) => isLate(NAMES[bit]) === late);
      for (const each of all) {
        this.mark(each, late ? SETTLED : SEEN, at);
        if (each.events) for (const bit of bits) if (each.events & (1 << bit)) this.mark(each, bit, at);
      }
    };
    file(conversations, false, look);
    if (this.pending.push(conversations) > this.delay) file(this.pending.shift(), true, look - this.delay);
  }

  /** Over so many of the latest looks. */
  tally(length) {
    let sums = this.total;
    if (length < this.looks.length) {
      sums = new Int32Array(2 * WIDTH);
      for (const look of this.looks.slice(-length)) for (let at = 0; at < sums.length; at++) sums[at] += look[at];
    }
    const tally = {};
    for (const [bit, name] of NAMES.entries()) {
      const units = isLate(name) ? SETTLED : SEEN;
      tally[name] = { n1: sums[WIDTH + units], n0: sums[units], x1: sums[WIDTH + bit], x0: sums[bit] };
    }
    return tally;
  }
}
