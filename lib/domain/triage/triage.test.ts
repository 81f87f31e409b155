import { expect, test } from 'vitest';
import { emptyTally, figuresOf } from '../metrics/tally';
import { triage } from './triage';

/** So many of 100, for each ratio, and all of them stopped by a guard. */
function figures(counts, more = {}) {
  const none = figuresOf(emptyTally());
  const ratios = Object.entries(counts).map(([name, count]) => [
    name,
    { count: 0, total: 100, countBeforeGuards: count },
  ]);
  return { ...none, ratios: { ...none.ratios, ...Object.fromEntries(ratios) }, ...more };
}
const QUIET = {
  symptom: 'emoji',
  now: figures({ emoji: 46 }),
  release: { number: 2, replaced: false },
  replicas: [{ host: 'a', behind: false }],
  staleTurns: 0,
  unreleased: [],
  corpora: [],
  recent: { turns: 100, contextCut: 0, errors: [], refusals: [] },
  models: [{ model: 'main/chat', breakerOpen: false }],
};
const rows = (showing) => ({ corpus: 'c', rows: 60, showing });
const changed = (kind, before, more = {}) => ({
  number: 1,
  changes: [{ kind, id: 'x' }],
  hasSameModels: true,
  before,
  meanwhile: { sum: 0, total: 0 },
  steps: [],
  ...more,
});
const stepsOf = (symptom, ...counts) => ({ steps: counts.map((count) => figures({ [symptom]: count })) });
const failing = (name, more) => ({
  ...seen('error', 40),
  recent: { ...QUIET.recent, errors: [{ name, count: 40 }] },
  baseline: changed('prompt', figures({ error: 0 }), more),
});
const seen = (symptom, count, more = {}) => ({ symptom, now: figures({ [symptom]: count, ...more }) });
const own = (count, more) => ({ ...seen('mine', count), source: 'text', ...more });
const since = (kind, count) => ({ baseline: changed(kind, figures({ mine: count })) });
const were = (before, showing) => ({ corpora: [{ ...rows(showing), before: rows(before) }] });
const drift = (mean) => figures({}, { drift: { sum: 100 * mean, total: 100 } });

test.each([
  ['emoji in the examples', { corpora: [rows(50)] }, 'examples'],
  ['one such example among many', { corpora: [rows(1)] }, 'model'],
  ['a replica behind comes first', { corpora: [rows(50)], replicas: [{ host: 'a', behind: true }] }, 'serving'],
  [
    'cleaned, saved and not live',
    { corpora: [rows(50)], unreleased: [{ kind: 'corpus', id: 'c', shown: rows(0) }] },
    'serving',
  ],
  [
    'saved but not cleaned',
    { corpora: [rows(50)], unreleased: [{ kind: 'corpus', id: 'c', shown: rows(49) }] },
    'examples',
  ],
  ['it came with a prompt change', { baseline: changed('prompt', figures({ emoji: 2 })) }, 'prompt'],
  ['it was there before the change', { baseline: changed('prompt', figures({ emoji: 44 })) }, 'model'],
  [
    'it came long after the change',
    { baseline: changed('prompt', figures({ emoji: 2 }), stepsOf('emoji', 3, 1, 2, 90, 95)) },
    'model',
  ],
  [
    'it came with the change, and grew',
    { baseline: changed('prompt', figures({ emoji: 2 }), stepsOf('emoji', 30, 25, 80)) },
    'prompt',
  ],
  [
    'slowness began minutes after the change',
    {
      ...seen('latency', 900),
      baseline: changed('prompt', figures({ latency: 100 }), stepsOf('latency', 99, 110, 2500)),
    },
    'model',
  ],
  ['the provider fails just after a change of wording', failing('model_failed'), 'model'],
  ['the provider rejects what the change sends', failing('model_rejected'), 'prompt'],
  ['the change brought a model that fails', failing('model_failed', { hasSameModels: false }), 'prompt'],
  ['the old bundle works meanwhile', failing('model_failed', { meanwhile: { sum: 0, total: 50 } }), 'prompt'],
  [
    'drift came with new examples',
    { symptom: 'drift', now: drift(0.7), baseline: changed('corpus', drift(0.3)) },
    'examples',
  ],
  ['repeats, with retrieved text as history', seen('repeat', 30, { contextKeptOut: 20 }), 'context'],
  [
    'retrieved text, whatever was released',
    { ...seen('contextKeptOut', 20), baseline: changed('prompt', figures({ contextKeptOut: 0 })) },
    'context',
  ],
  ['broken frames', seen('redraws', 4000), 'stream'],
  [
    'refusals, with a change that cannot be compared',
    { ...seen('refusedAction', 75), baseline: changed('prompt') },
    'gate',
  ],
  [
    'errors from a guard',
    { ...seen('error', 9), recent: { ...QUIET.recent, errors: [{ name: 'invalid_input', count: 9 }] } },
    'gate',
  ],
  [
    'errors from the provider',
    { ...seen('error', 9), recent: { ...QUIET.recent, errors: [{ name: 'model_timeout', count: 9 }] } },
    'model',
  ],
  ['own words in one row of many', own(23, { corpora: [rows(1)] }), 'examples'],
  ['own words in the prompt', own(23, { corpora: [rows(0)], promptShows: true }), 'prompt'],
  ['rows that were there before the prompt changed', own(23, { ...were(20, 20), ...since('prompt', 2) }), 'prompt'],
  [
    'a fall, with rows that lost the words',
    own(10, { worse: 'down', ...were(50, 0), ...since('corpus', 80) }),
    'examples',
  ],
  [
    'a fall, with rows that never had them',
    own(10, { worse: 'down', ...were(0, 0), ...since('prompt', 80) }),
    'prompt',
  ],
  ['a rise is no fall', own(80, { worse: 'down', ...since('prompt', 10) }), 'model'],
  ['a fall to nothing', own(0, { worse: 'down', ...since('prompt', 10) }), 'prompt'],
  ['what customers ask, whatever was released', own(40, { source: 'caller', ...since('prompt', 2) }), 'context'],
  ['nothing was seen', { ...seen('emoji', 0), corpora: [rows(50)] }, null],
])('%s', (_name, evidence, layer) => {
  const { layer: named, steps } = triage({ ...QUIET, ...evidence });
  expect(named).toBe(layer);
  expect(steps.filter((step) => step.evidence.length === 0)).toEqual([]);
  if (layer) expect(steps.find((step) => step.layer === layer).fix).toBeDefined();
});
