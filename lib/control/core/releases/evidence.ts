import type { Database } from '@/lib/adapters/database/client';
import { readTrusted } from '@/lib/control/core/judge/trust';
import type { Block } from '@/lib/domain/release/blocks';
import type { Canary } from '@/lib/domain/release/decide';
import type { Metric } from '@/lib/domain/release/metrics';
import { addBlock, metricsOf, newEvidence } from '@/lib/domain/release/watch';
import type { Evidence } from '@/lib/domain/statistics/evidence';
import { WEEK_MS } from '@/lib/domain/time';
import type { StartedRelease } from './store';

export const canaryOf = (release: StartedRelease): Canary => ({
  ...release,
  plan: release.terms.plan,
  startedAt: +release.startedAt,
  stepSince: release.shares.at(-1)?.at ?? +release.startedAt,
});

/** The ids of the judged ratios that may not roll back. Labels can change that while the canary runs. */
async function readUntrusted(db: Database, { project, environment, prompt, terms }: StartedRelease) {
  const judged = terms.watch.definitions?.filter(({ judge }) => judge) ?? [];
  const trusted = await readTrusted(db, project, judged, { environment, prompt });
  return new Set(judged.filter(({ number }) => !trusted.has(number)).map(({ id }) => id));
}

/** All evidence is computed afresh from the stored blocks, so a restart changes nothing. */
export async function readEvidence(
  db: Database,
  release: StartedRelease,
  afterEach?: (block: Block, evidence: Evidence<Metric>) => void,
) {
  const { id, project, environment, prompt, startedAt, terms } = release;
  const rows = await db.canaryBlock.findMany({
    where: { releaseId: id, position: { gte: 0 } },
    orderBy: { position: 'asc' },
  });
  const blocks = rows.map(({ counts }) => counts);
  const completion = await db.feedback.findFirst({
    where: { project, environment, prompt, completed: true, at: { gte: new Date(+startedAt - WEEK_MS) } },
    select: { id: true },
  });
  const [metrics, untrusted] = [metricsOf(terms.watch), await readUntrusted(db, release)];
  const among = (holds: (metric: Metric) => boolean) => newEvidence(metrics, !!completion, metrics.filter(holds));
  const [evidence, unconfirmed] = [among(({ id }) => !untrusted.has(id)), among(({ id }) => untrusted.has(id))];
  for (const block of blocks) {
    addBlock(evidence, block);
    addBlock(unconfirmed, block);
    afterEach?.(block, evidence);
  }
  return { blocks, evidence, unconfirmed, untrusted };
}
