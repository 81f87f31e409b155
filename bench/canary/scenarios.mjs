// All traffic is synthetic. Rates are per conversation; `canary` overrides them on that arm from hour `from`.
export const RATES = { error: 0.006, slow: 0.06, emoji: 0.05, repeat: 0.02, incomplete: 0.3 };

const OUTAGE = { from: 1, to: 2, rates: { error: 0.3, slow: 0.5, incomplete: 0.3 } };
const CLEAN = { error: 0, emoji: 0, repeat: 0 };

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
};
