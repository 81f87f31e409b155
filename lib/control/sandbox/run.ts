import pLimit from 'p-limit';
import type { Transaction } from '@/lib/adapters/database/client';
import type { Bundle } from '@/lib/domain/bundle/bundle';
import { type Question, questionsOf } from '@/lib/domain/sandbox/question';
import { type Answer, type Compared, reportOn } from '@/lib/domain/sandbox/report';
import { probeModels } from '@/lib/runtime/model/probe';
import { audit } from '../audit/audit';
import { job, task } from '../background';
import { readRows } from '../corpora/rows';
import { loadBundle } from '../prompts/bundles';
import { findRelease, lockEnvironment, type Release, subjectOf } from '../releases/store';
import type { Services } from '../services';
import { tryTurn } from '../serving/try-turn';

const CONCURRENCY = 8;
const SLICE_MS = 20_000;

type Sources = { project: string; cases?: string; others?: string; input: Question['input'] };

export const pickQuestions = task({
  name: 'sandbox.questions',
  async run({ project, cases, others, input }: Sources, db) {
    const rows = async (fingerprint?: string) => (fingerprint ? readRows(db, project, fingerprint) : []);
    return questionsOf(await rows(cases), await rows(others), input);
  },
});

export async function readResults(db: Transaction, runId: string): Promise<Compared[]> {
  const rows = await db.sandboxCase.findMany({
    where: { runId, candidate: { not: null } },
    orderBy: { position: 'asc' },
  });
  return rows.map(({ question, candidate, live }) => ({
    question: JSON.parse(question),
    candidate: JSON.parse(candidate ?? ''),
    live: live ? JSON.parse(live) : undefined,
  }));
}

async function ask(
  services: Services,
  { project, environment }: Release,
  bundle: Bundle,
  question: Question,
  seed: string,
) {
  const { history, text, input } = question;
  const messages = [...history, { role: 'user' as const, content: text }];
  const { reply, problem, turn } = await tryTurn(services, {
    project,
    environment,
    bundle,
    messages,
    input,
    conversation: seed,
  });
  const answer: Answer = {
    reply: reply?.text ?? '',
    actions: reply?.toolCalls.map((call) => call.function.name) ?? [],
    measures: turn.measures,
    latencyMs: turn.latencyMs,
    failure: problem && { code: problem.code, cause: problem.details.cause },
  };
  return JSON.stringify(answer);
}

async function finish({ db, ports }: Services, release: Release, candidate: Bundle, runId: string) {
  const refused = await probeModels(ports.models, release.project, candidate);
  const report = reportOn(
    await readResults(db, runId),
    refused.map(({ details }) => details.cause),
  );
  await db.$transaction(async (tx) => {
    // A new report changes the digest, so it takes its turn with signing and starting.
    await lockEnvironment(tx, release);
    const data = { state: 'finished', report, finishedAt: new Date() };
    const { count } = await tx.sandboxRun.updateMany({ where: { id: runId, state: 'running' }, data });
    if (count)
      await audit(tx, release, { action: 'release.sandbox_finished', subject: subjectOf(release), after: report });
  });
}

/** Each answer is stored as it comes, so a run that is cut off repeats no finished question. */
export const runSandbox = job({
  name: 'sandbox.run',
  timeoutSeconds: 120,
  async run({ runId }: { runId: string }, services): Promise<void> {
    const { db } = services;
    const run = await db.sandboxRun.findUnique({ where: { id: runId, state: 'running' } });
    if (!run) return;
    const release = await findRelease(db, run.project, run.releaseId);
    const candidate = await loadBundle(services, run.project, run.bundle);
    const live = run.baseline ? await loadBundle(services, run.project, run.baseline) : undefined;
    const waiting = await db.sandboxCase.findMany({ where: { runId, candidate: null }, orderBy: { position: 'asc' } });
    const endsAt = Date.now() + SLICE_MS;
    const answerBoth = async ({ position, question }: (typeof waiting)[number]) => {
      if (Date.now() > endsAt) return false;
      // Both bundles get the same conversation id, and so the same emoji draw.
      const answer = (bundle: Bundle) => ask(services, release, bundle, JSON.parse(question), `sandbox-${position}`);
      const data = { candidate: await answer(candidate), live: live && (await answer(live)) };
      await db.sandboxCase.update({ where: { runId_position: { runId, position } }, data });
      return true;
    };
    const limit = pLimit(CONCURRENCY);
    const done = await Promise.all(waiting.map((row) => limit(answerBoth, row)));
    await (done.every(Boolean) ? finish(services, release, candidate, runId) : services.enqueue(runSandbox, { runId }));
  },
});
