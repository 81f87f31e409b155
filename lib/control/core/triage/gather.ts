import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '@/lib/adapters/database/client';
import type { Release } from '@/lib/adapters/database/generated/client';
import { readFigures, type Selection } from '@/lib/control/core/ratios/figures';
import { pinsBehind } from '@/lib/control/core/releases/behind';
import { lastHandover } from '@/lib/control/core/releases/store';
import { readReplicas } from '@/lib/control/core/replicas/operations';
import { hasEmoji } from '@/lib/domain/detectors';
import type { Figures } from '@/lib/domain/metrics/tally';
import { notFound } from '@/lib/domain/problem';
import { ShareName } from '@/lib/domain/prompt/sections/ratios';
import { findPin } from '@/lib/domain/release/changes';
import { badness, readingOf, type Symptom, type TriageEvidence } from '@/lib/domain/triage/evidence';
import { triage } from '@/lib/domain/triage/triage';
import { SMOOTH_REDRAWS } from '@/lib/domain/triage/turn-layers';
import { loadVersion } from '@/lib/serving/bundles/versions';
import { readBreakers } from '@/lib/serving/models/breaker-reports';
import type { Platform } from '@/lib/serving/platform/services';
import { baselineOf } from './baseline';
import { corporaThatMayShow, rowsShownBy } from './corpora';
import { HANDOVER_MS, readRecent } from './recent';

type PromptSelection = Selection & { prompt: string };

export const worstBy = <Item>(items: Item[], score: (item: Item) => number) =>
  items.toSorted((a, b) => score(b) - score(a))[0];

/** When nobody says what moved: the largest share, or else a stream that stutters. */
export function worstSymptom(bundles: Figures[]): Symptom {
  const level = (symptom: Symptom) =>
    Math.max(0, ...bundles.map((figures) => badness(readingOf(figures, symptom), symptom)));
  const share = worstBy([...ShareName.options, 'unsupported' as const], level) ?? 'emoji';
  return level(share) === 0 && level('redraws') > SMOOTH_REDRAWS ? 'redraws' : share;
}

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

/** What the released prompts and their corpora show, and what has been saved since. */
async function readContents(platform: Platform, release: Release, symptom: Symptom) {
  const { db } = platform;
  const { project, contents } = release;
  const queries = new Map<string, Parameters<typeof rowsShownBy>[1]>();
  let promptHasEmoji = false;
  for (const { fingerprint } of contents.filter(({ kind }) => kind === 'prompt')) {
    const { prompt, document } = await loadVersion(db, project, fingerprint);
    promptHasEmoji ||= hasEmoji(JSON.stringify(document.messages ?? ''));
    for (const corpus of corporaThatMayShow(prompt, symptom)) {
      const version = findPin(contents, 'corpus', corpus)?.fingerprint;
      if (version) queries.set(corpus, { project, corpus, version, prompt: fingerprint, symptom });
    }
  }
  const behind = release.endedAt ? [] : (await pinsBehind(db, project, [release]))(release);
  const unreleased = behind.map(async ({ kind, id }) => {
    const served = kind === 'corpus' && queries.get(id);
    const saved = served && (await db.corpus.findUnique({ where: { project_id: { project, id } } }));
    if (!served || !saved) return { kind, id };
    return { kind, id, shown: await rowsShownBy(platform, { ...served, version: saved.fingerprint }) };
  });
  const [corpora, saved] = await Promise.all([
    Promise.all([...queries.values()].map((one) => rowsShownBy(platform, one))),
    Promise.all(unreleased),
  ]);
  return { promptHasEmoji, corpora, unreleased: saved };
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

/** Gathers the evidence on the bundle in which the symptom is worst, and names the layer. Holds no customer text. */
export async function triageOf(platform: Platform, selection: PromptSelection, given?: Symptom) {
  const { db } = platform;
  const bundles = await readFigures(db, selection, ['environment', 'bundle']);
  const symptom = given ?? worstSymptom(bundles);
  // The latest of equals, and a handful of turns does not outweigh a bundle with many.
  const now = worstBy(bundles.toReversed(), (figures) => {
    const reading = readingOf(figures, symptom);
    return (badness(reading, symptom) * reading.total) / (reading.total + 5);
  });
  const release = await releaseOf(db, {
    ...selection,
    ...(now && { environment: now.environment, bundle: now.bundle }),
  });
  const { project, environment } = release;
  const { models, failingSince, ...latest } = await readRecent(db, { ...selection, environment }, release.bundle);
  const [contents, baseline, replicas, breakers] = await Promise.all([
    readContents(platform, release, symptom),
    baselineOf(db, release, selection, failingSince),
    replicasOf(db, release),
    readBreakers(db, project),
  ]);
  const evidence: TriageEvidence = {
    symptom,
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
