import type { Database } from '@/lib/adapters/database/client';
import type { Release } from '@/lib/adapters/database/generated/client';
import { readFigures, type Selection } from '@/lib/control/core/ratios/figures';
import { deploymentOf, findRelease } from '@/lib/control/core/releases/store';
import { modelsOf } from '@/lib/domain/prompt/sections/model';
import { stepFor } from '@/lib/domain/ratio/rollups';
import { differences } from '@/lib/domain/release/changes';
import { DAY_MS } from '@/lib/domain/time';
import type { TriageEvidence } from '@/lib/domain/triage/evidence';
import { loadPrompt } from '@/lib/serving/bundles/versions';
import { hasFailed } from './recent';

const MOST_COMPARED = 200;

/** The models that a release can call, and the shortest that it waits for one. */
async function modelUse(db: Database, { project, contents }: Release) {
  const pins = contents.filter(({ kind }) => kind === 'prompt');
  const prompts = await Promise.all(pins.map(({ fingerprint }) => loadPrompt(db, project, fingerprint)));
  return {
    models: [...new Set(prompts.flatMap(({ model }) => modelsOf(model)))].sort().join('\n'),
    timeout: Math.min(...prompts.map(({ model }) => model.timeout)),
  };
}

/** From turns, since a release and a failure within one minute share a rollup. */
async function failuresSince(db: Database, baseline: Release, since: Date, to: number) {
  const turns = await db.turn.findMany({
    where: { ...deploymentOf(baseline), bundle: baseline.bundle, startedAt: { gt: since, lt: new Date(to) } },
    select: { error: true },
    orderBy: { startedAt: 'asc' },
    take: MOST_COMPARED,
  });
  return { sum: turns.filter(hasFailed).length, total: turns.length };
}

/** What a release changed, and how it has fared against the one before. */
export async function baselineOf(
  db: Database,
  release: Release,
  selection: Selection,
  failingSince?: Date,
): Promise<TriageEvidence['baseline']> {
  if (!release.baselineId || !release.startedAt) return;
  const baseline = await findRelease(db, release.project, release.baselineId);
  const from = release.startedAt.getTime();
  const filters = { ...selection, ...deploymentOf(release), arm: undefined };
  const [before] = await readFigures(db, { ...filters, bundle: baseline.bundle, from: from - DAY_MS });
  const [then, now] = [await modelUse(db, baseline), await modelUse(db, release)];
  return {
    number: baseline.number,
    changes: differences(baseline.contents, release.contents).map(({ kind, id, from, to }) => ({
      kind,
      id,
      from: from?.fingerprint,
      to: to?.fingerprint,
    })),
    hasSameModels: now.models === then.models && now.timeout >= then.timeout,
    before,
    meanwhile: failingSince ? await failuresSince(db, baseline, failingSince, selection.to) : { sum: 0, total: 0 },
    steps: await readFigures(db, { ...filters, bundle: release.bundle, from }, [], stepFor(from, selection.to)),
  };
}
