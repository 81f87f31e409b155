// All traffic is synthetic. Rates are per conversation; `canary` overrides them on that arm from hour `from`.
export const RATES = { error: 0.006, slow: 0.06, emoji: 0.05, repeat: 0.02, incomplete: 0.3 };

const OUTAGE = { from: 1, to: 2, rates: { error: 0.3, slow: 0.5, incomplete: 0.3 } };
const CLEAN = { error: 0, emoji: 0, repeat: 0 };
const GROSS = { error: 0.5 };
/** 100 customers make all conversations. They are met at 1%, and after half an hour a person sets 50%. */
const REGULARS = { regulars: 100, shares: { 0: 1, 0.5: 50 }, from: 0.5 };
/** Half of the customers come back once, 20 minutes later. `canary` applies only then. */
const SECOND = { returns: 0.5 };
/** A day's timed watch of 100 customers an hour, all on the canary. */
const FULL = { perHour: 100, plan: 'watch', shares: { 0: 100 } };

/** Own ratios from 0.2% to 40%. Every fifth is a sale, where a fall is harm, and the first is at 2%. */
const ownRatios = (length) =>
  Array.from({ length }, (_, at) => ({
    id: `own${at}`,
    number: at + 1,
    rate: at ? 0.002 * 200 ** (((at * 7) % 20) / 19) : 0.02,
    ...(at % 5 === 4 ? { event: `sale${at}`, worse: 'down' } : { words: [`word${at}`], worse: 'up' }),
  }));
const OWN = { own: ownRatios(20) };

export const SCENARIOS = {
  same: {},
  'same-quiet': { perHour: 100 },
  'same-busy': { perHour: 12_000 },
  'same-drift': { drift: 0.6 },
  'same-outage': { outage: OUTAGE },
  'same-heavy-user': { heavyUser: true },
  clean: { rates: CLEAN },
  error: { canary: { error: 0.03 } },
  emoji: { canary: { emoji: 0.46 } },
  slow: { canary: { slow: 0.15 } },
  completion: { canary: { incomplete: 0.38 } },
  'error-quiet': { perHour: 100, canary: { error: 0.03 } },
  'late-error': { canary: { error: 0.03 }, from: 8 },
  'margin-completion': { canary: { incomplete: 0.33 } },
  'margin-error-outage': { canary: { error: 0.016 }, outage: OUTAGE },
  'margin-error-shift': { canary: { error: 0.016 }, outage: { from: 3, to: Infinity, rates: { error: 0.02 } } },
  'margin-clean': { rates: CLEAN, drift: 0, canary: { error: 0.01 } },
  'lost-records': { lost: 0.3 },
  'same-quiet, quiet plan': { perHour: 100, plan: 'quiet' },
  'error-quiet, quiet plan': { perHour: 100, plan: 'quiet', canary: { error: 0.03 } },
  regulars: { ...REGULARS, canary: GROSS },
  'second-conversation': { ...SECOND, canary: GROSS },
  'full-share': { ...FULL, canary: GROSS },
  'same-regulars': REGULARS,
  'same-second-conversation': SECOND,
  'same-full-share': FULL,
  'same-20-own': OWN,
  'own-ratio': { ...OWN, canary: { own0: 0.1 } },
  'own-sale': { ...OWN, canary: { own19: 0.04 } },
  'error-20-own': { ...OWN, canary: { error: 0.03 } },
  'same-100-own': { own: ownRatios(100) },
  'same-100-own-full-share': { ...FULL, own: ownRatios(100), drift: 0.6 },
};
