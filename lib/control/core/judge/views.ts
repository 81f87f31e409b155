import { z } from 'zod';
import type { Context } from '@/lib/control/base/operation';
import { Moment } from '@/lib/control/base/paging';
import { agreementOf } from '@/lib/domain/judge/agreement';
import type { Platform } from '@/lib/serving/platform/services';
import { type Judged, readComparisons, readUsualModel } from './trust';
import { readExchange, type TurnKey } from './turns';

export const ShownTurn = z.object({
  requestId: z.string(),
  startedAt: Moment,
  prompt: z.string(),
  history: z.array(z.object({ role: z.enum(['user', 'assistant']), content: z.string() })),
  question: z.string(),
  reply: z.string(),
  actions: z.array(z.string()),
});

/** Each turn that is still stored, with what the judge reads of it. */
export async function withExchanges<Turn extends TurnKey>(platform: Platform, turns: Turn[]) {
  const read = await Promise.all(turns.map((turn) => readExchange(platform, turn)));
  return turns.flatMap((turn, at) => (read[at] ? { ...turn, ...read[at].exchange } : []));
}

export const Estimate = z.object({ rate: z.number(), low: z.number(), high: z.number() });
const Trust = z.enum(['unmeasured', 'poor', 'good']);
const Missing = z.int().describe('The fewest further labels with which it could be good');
const Side = Estimate.extend({ labels: z.int(), agreed: z.int(), trust: Trust, missing: Missing });

export const AgreementView = z.object({
  model: z.string().optional(),
  trust: Trust.describe('Only with "good" can the ratio roll a release back'),
  missing: Missing,
  flagged: Side,
  unflagged: Side,
});

/** For each model that has judged, the usual one first. */
export async function readAgreements({ db, project }: Context, definition: Judged, others: string[] = []) {
  const compared = await readComparisons(db, project, definition);
  const of = (model?: string) => ({ model, ...agreementOf(compared.filter((one) => one.model === model)) });
  const usual = (await readUsualModel(db, definition.number)) ?? compared[0]?.model;
  return { usual: of(usual), others: [...new Set(others)].filter((model) => model !== usual).map(of) };
}
