import type { Database } from '@/lib/adapters/database/client';
import { cachedTask } from '@/lib/control/base/cached-task';
import type { Bundle } from '@/lib/domain/bundle/bundle';
import { applyEdits, type Edits } from '@/lib/domain/corpus/edits';
import type { CorpusKind } from '@/lib/domain/corpus/row';
import { fingerprint } from '@/lib/domain/fingerprint';
import type { Prompt } from '@/lib/domain/prompt/schema';
import {
  type FindingSelection,
  type Inspection,
  rowKey,
  runQualityGate,
  selectFinding,
  usesOf,
} from '@/lib/domain/quality/gate';
import { loadPrompt } from '@/lib/serving/bundles/versions';
import { readRevisionRows } from '@/lib/serving/corpora/rows';
import { task } from '@/lib/serving/platform/background';
import type { Platform } from '@/lib/serving/platform/services';

/** Everything that a report depends on, by names that never change their meaning. */
export type QualityTarget = {
  project: string;
  corpus: string;
  /** A revision's number, or a fingerprint. */
  revision: number | string;
  edits?: Edits;
  /** What it is when no prompt uses it. */
  kind?: CorpusKind;
  /** The versions of the prompts that may use it. */
  prompts: string[];
  /** The versions of the other corpora that those prompts use. */
  corpora: Record<string, string>;
};

async function readUses(db: Database, { project, corpus, prompts, corpora }: QualityTarget) {
  const loaded: Prompt[] = [];
  for (const version of prompts) loaded.push(await loadPrompt(db, project, version));
  return usesOf(corpus, loaded, async (other) =>
    Object.hasOwn(corpora, other) ? readRevisionRows(db, project, other, corpora[other]) : undefined,
  );
}

async function readInspection(db: Database, target: QualityTarget): Promise<Inspection> {
  const { project, corpus, revision, edits } = target;
  const saved = await readRevisionRows(db, project, corpus, revision);
  const uses = await readUses(db, target);
  return {
    rows: edits ? applyEdits(saved, edits) : saved,
    kind: uses[0]?.kind ?? target.kind ?? 'examples',
    uses,
    waivers: await db.qualityWaiver.findMany({ where: { project, corpus }, orderBy: { createdAt: 'asc' } }),
  };
}

export const inspectCorpus = task({
  name: 'quality.inspect',
  run: async (target: QualityTarget, db) => runQualityGate(await readInspection(db, target)),
});

export const chooseRows = task({
  name: 'quality.choose',
  async run({ target, choice }: { target: QualityTarget; choice: FindingSelection }, db) {
    const { rows, edits } = selectFinding(await readInspection(db, target), choice);
    return { keys: rows.map(rowKey), edits };
  },
});

const inspectCached = cachedTask(inspectCorpus, 200);

/** The findings on one corpus, and the waivers that make a difference to them. */
export async function qualityReportOn(platform: Platform, target: QualityTarget) {
  const { project, corpus } = target;
  const all = await platform.db.qualityWaiver.findMany({
    where: { project, corpus },
    omit: { rows: true },
    orderBy: { id: 'asc' },
  });
  // Findings quote rows, which an erasure changes under the same names.
  const key = fingerprint('quality', [JSON.stringify(target), all.map(({ id }) => id), platform.erasures.known.latest]);
  const { rows, findings, waived } = await inspectCached(platform, target, key);
  return {
    rows,
    findings: findings.map((finding) => ({ ...finding, corpus })),
    waivers: all.flatMap((waiver) => waived.filter(({ id }) => id === waiver.id).map((use) => ({ ...waiver, ...use }))),
  };
}

/** The quality gate on exactly what a bundle pins. Cached, so it may be asked on every read of a release. */
export async function qualityOfBundle(platform: Platform, project: string, { lock }: Pick<Bundle, 'lock'>) {
  const prompts = Object.values(lock.prompts);
  const reports = await Promise.all(
    Object.entries(lock.corpora).map(([corpus, revision]) =>
      qualityReportOn(platform, { project, corpus, revision, prompts, corpora: lock.corpora }),
    ),
  );
  const all = reports.flatMap((report) => report.findings);
  const blocking = all.filter(({ severity }) => severity === 'block');
  const waivers = reports.flatMap((report) => report.waivers);
  return {
    rows: reports.reduce((sum, { rows }) => sum + rows, 0),
    blocks: blocking.length > 0,
    findings: [...blocking, ...all.filter(({ severity }) => severity === 'warn')],
    waivers,
    /** Changes when a waiver that matters to this bundle comes or goes. */
    digest: fingerprint('waivers', waivers.map(({ id }) => id).sort()),
  };
}
