import { z } from 'zod';
import { operation } from '@/lib/control/base/operation';
import { Minutes, readSelection, SelectionInput } from '@/lib/control/core/ratios/selection';
import { isObservedPrompt } from '@/lib/domain/observed/ids';
import { Pin } from '@/lib/domain/release/changes';
import { Layer, readingOf } from '@/lib/domain/triage/evidence';
import { TriageVerdict } from '@/lib/domain/triage/finding';
import { LAYERS } from '@/lib/domain/triage/triage';
import { triageOfAppPrompt } from './app-prompt';
import { triageOf } from './gather';

export const getTriage = operation({
  name: 'ratios.triage',
  summary: 'Which layer made a ratio move, with the evidence on each, by default over the last hour',
  route: 'GET /triage',
  permission: 'project:read',
  input: SelectionInput.extend({
    prompt: z.string(),
    ratio: z
      .string()
      .optional()
      .describe('The id of a ratio, or drift, unsupported or quality. By default, the largest share.'),
    minutes: Minutes.default(60),
  }),
  output: z.object({
    layer: Layer.nullable().describe('Null when there is nothing to explain'),
    steps: z.array(
      z.object({
        layer: Layer,
        question: z.string(),
        verdict: TriageVerdict,
        evidence: z.array(z.string()),
        fix: z.string().optional(),
      }),
    ),
    ratio: z.string(),
    reading: z.object({ sum: z.number(), total: z.number() }).describe('Before the guards'),
    release: z
      .object({ id: z.string(), number: z.int(), environment: z.string(), bundle: z.string() })
      .nullable()
      .describe("Null for an app's own prompt"),
    changes: z.array(
      Pin.pick({ kind: true, id: true }).extend({ from: z.string().optional(), to: z.string().optional() }),
    ),
    corpora: z.array(z.object({ corpus: z.string(), rows: z.int(), showing: z.int() })),
    refusals: z.array(z.object({ name: z.string(), count: z.int() })).describe('Why the latest actions were refused'),
  }),
  async handler({ ratio, ...input }, context) {
    const { locale } = context;
    const selection = { ...(await readSelection(context, input)), prompt: input.prompt };
    const { layer, steps, evidence, release } = isObservedPrompt(input.prompt)
      ? await triageOfAppPrompt(context.db, selection, ratio)
      : await triageOf(context, selection, ratio);
    return {
      layer,
      steps: steps.map((step) => ({
        ...step,
        question: LAYERS[step.layer].question[locale],
        evidence: step.evidence.map((text) => text[locale]),
        fix: step.fix?.[locale],
      })),
      ratio: evidence.symptom,
      reading: readingOf(evidence.now, evidence.symptom),
      release,
      changes: evidence.baseline?.changes ?? [],
      corpora: evidence.corpora,
      refusals: evidence.recent.refusals,
    };
  },
});
