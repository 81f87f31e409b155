import type { Database } from '@/lib/adapters/database/client';
import type { Block } from '@/lib/domain/release/blocks';
import type { Canary } from '@/lib/domain/release/decide';
import { addBlock, breachOf, newEvidence } from '@/lib/domain/release/watch';
import { WEEK_MS } from '@/lib/domain/time';
import type { StartedRelease } from './store';

export const canaryOf = (release: StartedRelease): Canary => ({
  ...release,
  plan: release.terms.plan,
  startedAt: +release.startedAt,
  stepSince: release.shares.at(-1)?.at ?? +release.startedAt,
});

/** All evidence is computed afresh from the stored blocks, so a restart changes nothing. */
export async function readEvidence(
  db: Database,
  release: StartedRelease,
  afterEach?: (block: Block, evidence: ReturnType<typeof newEvidence>) => void,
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
  const evidence = newEvidence(terms.watch, !!completion);
  for (const block of blocks) {
    addBlock(evidence, block);
    afterEach?.(block, evidence);
  }
  evidence.breach = breachOf(terms.watch, blocks);
  return { blocks, evidence };
}
