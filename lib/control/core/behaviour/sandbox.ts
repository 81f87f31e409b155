import type { Database } from '@/lib/adapters/database/client';
import { ById } from '@/lib/control/base/fields';
import { operation } from '@/lib/control/base/operation';
import { findReachable } from '@/lib/control/core/releases/store';
import { Retest } from '@/lib/control/core/sandbox/plan';
import { finishedRun } from '@/lib/control/core/sandbox/report-operations';
import { readResults } from '@/lib/control/core/sandbox/results';
import { may } from '@/lib/domain/access/permissions';
import { type Edits, type Finding, findChangesInPairs } from '@/lib/domain/behaviour';
import type { BundleAnswer } from '@/lib/domain/sandbox/answer';
import { Flag } from '@/lib/domain/scalars';
import { task } from '@/lib/serving/platform/background';
import { compareOnce } from './cache';
import {
  bySide,
  compareAroundGuards,
  FEWEST_CUSTOMERS,
  isOnlyCounts,
  isSameFinding,
  type Located,
  MOST_FINDINGS,
  type Replies,
} from './compare';
import { readEdits } from './edits';
import { illustrate } from './illustrate';
import { BehaviourChanges } from './schema';
import { type Comparison, viewComparison } from './view';

/** A failure's fallback is not the bundle's reply, and a turn that only ran an action has none. */
const isReply = ({ failure, reply, actions }: BundleAnswer) => !failure && (reply !== '' || !actions.length);

/** Both sides' replies, in one order. */
async function readPairs(db: Database, runId: string): Promise<Replies> {
  const results = await readResults(db, { where: { runId }, orderBy: { position: 'asc' } });
  const pairs = results.flatMap(({ question, live, candidate, requestId, user, conversation }) => {
    if (!live || !isReply(live) || !isReply(candidate)) return [];
    const asked = {
      question: question.text || Object.values(question.input ?? {}).join(' · '),
      row: question.row,
      requestId: requestId ?? undefined,
      customer: user ?? conversation ?? requestId ?? undefined,
    };
    // An answer that an earlier version stored has only what was sent, and like must be compared with like.
    const answers = { live, candidate };
    const isKnown = live.replyBeforeGuards !== undefined && candidate.replyBeforeGuards !== undefined;
    return bySide((side) => {
      const { reply, replyBeforeGuards } = answers[side];
      return { ...asked, reply: (isKnown && replyBeforeGuards) || reply, sent: reply };
    });
  });
  return bySide((side) => pairs.map((pair) => pair[side]));
}

const comparePairs = (replies: Replies, edits: Edits) =>
  compareAroundGuards(replies, ({ live, candidate }) =>
    findChangesInPairs(
      candidate.map(({ question, reply }, at) => ({ question, live: live[at]?.reply ?? '', candidate: reply })),
      { edits },
    ),
  );

const figuresIn = (finding: Finding) =>
  finding.kind === 'figure' ? finding.figures.length + (finding.omitted ?? 0) : 0;

/** Length and format from all replies, and the rest from a comparison that never saw a real conversation. */
function withoutRealWords(all: Located[], ofCases: Located[]) {
  const twinOf = (one: Located) => ofCases.find(({ finding }) => isSameFinding(finding, one.finding));
  const kept = all.flatMap((one) => {
    const twin = twinOf(one);
    if (!isOnlyCounts(one)) return twin ?? [];
    return twin ? { ...twin, finding: { ...one.finding, examples: twin.finding.examples } } : one;
  });
  const isWithheld = (one: Located) => {
    const twin = twinOf(one);
    return !isOnlyCounts(one) && (!twin || figuresIn(twin.finding) < figuresIn(one.finding));
  };
  return {
    found: [...new Set([...kept, ...ofCases.filter((one) => !isOnlyCounts(one))])].slice(0, MOST_FINDINGS),
    withheld: all.filter(isWithheld).length,
  };
}

type Run = { id: string; project: string; bundle: string; baseline: string | null; mayQuoteTurns: boolean };

export const compareSandboxReplies = task({
  name: 'behaviour.sandbox',
  async run({ id, project, bundle, baseline, mayQuoteTurns }: Run, db): Promise<Comparison> {
    const replies = await readPairs(db, id);
    const total = replies.live.length;
    // Smoke questions come from corpus rows, as cases do, and every member may read those.
    const cases = bySide((side) => replies[side].filter(({ requestId }) => !requestId));
    const realLeftOut = !mayQuoteTurns && cases.live.length < total;
    const sizes = { liveTotal: total, candidateTotal: total, tooFew: total < FEWEST_CUSTOMERS, realLeftOut };
    if (!baseline) return { ...sizes, found: [], withheld: 0 };
    const edits = await readEdits(db, project, baseline, bundle);
    const all = comparePairs(replies, edits);
    const { found, withheld } = realLeftOut
      ? withoutRealWords(all, comparePairs(cases, edits))
      : { found: all, withheld: 0 };
    const bundles = { live: baseline, candidate: bundle };
    return { ...sizes, withheld, found: await illustrate(db, found, { project, mayQuoteTurns, bundles }) };
  },
});

export const getSandboxChanges = operation({
  name: 'behaviour.sandbox',
  summary: "How a release's replies differ from live's in its sandbox run. Real conversations need conversation:read.",
  route: 'GET /releases/{id}/behaviour-changes',
  permission: 'project:read',
  input: ById.extend({
    retest: Retest,
    casesOnly: Flag.default(false).describe('Quote no real conversation, as for a printed report or a CI log'),
  }),
  output: BehaviourChanges,
  async handler({ id: releaseId, retest, casesOnly }, context) {
    const { prompt } = await findReachable(context, releaseId);
    const { id, project, bundle, baseline } = await finishedRun(context, releaseId, retest);
    const mayQuoteTurns = !casesOnly && may(context.actor, 'conversation:read');
    // A finished run only ever loses questions, when they expire or are erased.
    const key = [id, mayQuoteTurns, await context.db.sandboxCase.count({ where: { runId: id } })];
    const run = { id, project, bundle, baseline, mayQuoteTurns };
    return viewComparison(context, prompt, await compareOnce(context, compareSandboxReplies, run, key));
  },
});
