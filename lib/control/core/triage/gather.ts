import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '@/lib/adapters/database/client';
import type { Release } from '@/lib/adapters/database/generated/client';
import { readFigures, type Selection } from '@/lib/control/core/ratios/figures';
import { pinsBehind } from '@/lib/control/core/releases/behind';
import { findRelease, lastHandover } from '@/lib/control/core/releases/store';
import { readReplicas } from '@/lib/control/core/replicas/operations';
import type { Figures } from '@/lib/domain/metrics/tally';
import { notFound } from '@/lib/domain/problem';
import { findPin } from '@/lib/domain/release/changes';
import { levelOf, readingOf, type TriageEvidence } from '@/lib/domain/triage/evidence';
import { triage } from '@/lib/domain/triage/triage';
import { loadVersion } from '@/lib/serving/bundles/versions';
import { readBreakers } from '@/lib/serving/models/breaker-reports';
import type { Platform } from '@/lib/serving/platform/services';
import { baselineOf } from './baseline';
import { corporaThatMayShow, rowsShownBy } from './corpora';
import { type AskedQuestion, questionOf, searchOf, worstBy } from './question';
import { HANDOVER_MS, readRecent } from './recent';

type PromptSelection = Selection & { prompt: string };

/** The release that served this bundle then, or else the live one. */
async function releaseOf(
  db: Database,
  { project, environment, prompt, bundle, to }: PromptSelection,
): Promise<Release> {
  const deployment = { project, environment, prompt };
  const candidates = [
    ...(bundle ? [{ bundle, startedAt: { lt: new Date(to) } }, { bundle }] : []),
    { state: 'live' as const },
  ];
  for (const where of candidates) {
    const row = await db.release.findFirst({ where: { ...deployment, ...where }, orderBy: { number: 'desc' } });
    if (row) return row;
  }
  throw notFound({ en: 'live release of', zh: '线上发布' }, prompt);
}

/** What the released prompts and their corpora show, what those showed before, and what has been saved since. */
async function readContents(platform: Platform, release: Release, question: AskedQuestion) {
  const { db } = platform;
  const { project, contents, baselineId } = release;
  const { symptom, definition } = question;
  const queries = new Map<string, Parameters<typeof rowsShownBy>[1]>();
  const messages: unknown[] = [];
  for (const { fingerprint } of contents.filter(({ kind }) => kind === 'prompt')) {
    const { prompt, document } = await loadVersion(db, project, fingerprint);
    messages.push(document.messages);
    for (const corpus of corporaThatMayShow(prompt, question)) {
      const version = findPin(contents, 'corpus', corpus)?.fingerprint;
      if (version) queries.set(corpus, { project, corpus, version, prompt: fingerprint, symptom, definition });
    }
  }
  const baseline = baselineId ? await findRelease(db, project, baselineId) : undefined;
  const behind = release.endedAt ? [] : (await pinsBehind(db, project, [release]))(release);
  const unreleased = behind.map(async ({ kind, id }) => {
    const served = kind === 'corpus' && queries.get(id);
    const saved = served && (await db.corpus.findUnique({ where: { project_id: { project, id } } }));
    if (!served || !saved) return { kind, id };
    return { kind, id, shown: await rowsShownBy(platform, { ...served, version: saved.fingerprint }) };
  });
  const shown = [...queries.values()].map(async (query) => {
    const version = findPin(baseline?.contents, 'corpus', query.corpus)?.fingerprint;
    const before = version ? await rowsShownBy(platform, { ...query, version }) : undefined;
    return { ...(await rowsShownBy(platform, query)), before };
  });
  const [corpora, saved] = await Promise.all([Promise.all(shown), Promise.all(unreleased)]);
  return { promptShows: searchOf(question)?.(messages), corpora, unreleased: saved };
}

/** A replica that is loading what was released a moment ago is given time to say so. */
async function replicasOf(db: Database, release: Release): Promise<TriageEvidence['replicas']> {
  const { project, environment, prompt } = release;
  const settledAt = (await lastHandover(db, release)) + HANDOVER_MS;
  for (;;) {
    const replicas = (await readReplicas(db, project)).map(({ host, serving }) => {
      const report = serving.find((one) => one.environment === environment && one.prompt === prompt);
      return { host, behind: Boolean(report?.behind), error: report?.error };
    });
    const wait = settledAt - Date.now();
    if (wait <= 0 || wait > 2 * HANDOVER_MS || !replicas.some(({ behind }) => behind)) return replicas;
    await sleep(100);
  }
}

/** A conversion of 10% and one of 2% are both far from perfect, so a fall is measured from the best of them. */
const leastLevel = (bundles: Figures[], question: AskedQuestion) =>
  Math.min(...bundles.map((figures) => (readingOf(figures, question.symptom).total ? levelOf(figures, question) : 1)));

/** Gathers the evidence on the bundle in which the symptom is worst, and names the layer. Holds no customer text. */
export async function triageOf(platform: Platform, selection: PromptSelection, given?: string) {
  const { db } = platform;
  const bundles = await readFigures(db, selection, ['environment', 'bundle']);
  const question = await questionOf(db, selection, bundles, given);
  // The latest of equals, and a handful of turns does not outweigh a bundle with many.
  const best = question.worse === 'down' ? leastLevel(bundles, question) : 0;
  const now = worstBy(bundles.toReversed(), (figures) => {
    const { total } = readingOf(figures, question.symptom);
    return total ? ((levelOf(figures, question) - best) * total) / (total + 5) : -1;
  });
  const release = await releaseOf(db, {
    ...selection,
    ...(now && { environment: now.environment, bundle: now.bundle }),
  });
  const { project, environment } = release;
  const { models, failingSince, ...latest } = await readRecent(db, { ...selection, environment }, release.bundle);
  const [contents, baseline, replicas, breakers] = await Promise.all([
    readContents(platform, release, question),
    baselineOf(db, release, selection, failingSince),
    replicasOf(db, release),
    readBreakers(db, project),
  ]);
  const evidence: TriageEvidence = {
    ...question,
    now,
    release: { number: release.number, replaced: Boolean(release.endedAt) },
    replicas,
    ...contents,
    baseline,
    ...latest,
    models: models.map((model) => ({ model, breakerOpen: breakers.get(model)?.state === 'open' })),
  };
  return { ...triage(evidence), evidence, release };
}
