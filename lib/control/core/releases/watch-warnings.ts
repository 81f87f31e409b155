import type { Transaction } from '@/lib/adapters/database/client';
import type { Release } from '@/lib/adapters/database/generated/client';
import { ratiosOf } from '@/lib/domain/ratio-definitions/catalog';
import type { RatioSettings } from '@/lib/domain/ratio-definitions/definition';
import { findPin } from '@/lib/domain/release/changes';
import { isIntended, isSameRange } from '@/lib/domain/release/ranges';
import { type DefinitionEdit, excusedWatch, weakenedWatches } from '@/lib/domain/release/weakened-watch';
import { WEEK_MS } from '@/lib/domain/time';
import { loadPrompt } from '@/lib/serving/bundles/versions';
import { readDefinitions } from '@/lib/serving/ratios/definitions';

const SUBJECT = 'ratio:';
const MOST_EDITS = 500;

async function readEdits(db: Transaction, project: string, ids: string[], since: number): Promise<DefinitionEdit[]> {
  const events = await db.auditEvent.findMany({
    where: {
      project,
      subject: { in: ids.map((id) => SUBJECT + id) },
      action: { in: ['ratio.removed', 'ratio.changed'] },
      at: { gte: new Date(since) },
    },
    orderBy: { sequence: 'desc' },
    take: MOST_EDITS,
  });
  return events.toReversed().map(({ subject, at, actorName, before, after }) => ({
    id: subject.slice(SUBJECT.length),
    at: +at,
    by: actorName ?? 'Reins',
    before: before as RatioSettings,
    after: (after ?? undefined) as RatioSettings | undefined,
  }));
}

async function rangesIn(db: Transaction, release?: Release) {
  const pin = release && findPin(release.contents, 'prompt', release.prompt);
  return (pin && (await loadPrompt(db, release.project, pin.fingerprint)).ratios) ?? {};
}

/** The own ratios that will guard this release less than its signers may think. */
export async function watchWarnings(db: Transaction, release: Release, baseline?: Release) {
  const { project, prompt, state, openedAt } = release;
  if (state !== 'review') return [];
  const ever = await db.ratioDefinition.groupBy({ by: ['id'], where: { project } });
  if (!ever.length) return [];
  const definitions = await readDefinitions(db, project);
  // Back to the last release, so that waiting does not hide a removal from the next one's signers.
  const since = Math.min(+openedAt - WEEK_MS, +(baseline?.startedAt ?? openedAt));
  const edits = await readEdits(
    db,
    project,
    ever.map(({ id }) => id),
    since,
  );
  const [ranges, live] = [await rangesIn(db, release), await rangesIn(db, baseline)];
  const excused = ratiosOf(definitions, prompt).filter(
    (ratio) =>
      ratio.kind !== 'builtIn' && isIntended(ratio, ranges) && !isSameRange(ranges[ratio.id] ?? {}, live[ratio.id]),
  );
  const current = new Map(definitions.map((definition) => [definition.id, definition]));
  return [...excused.map(excusedWatch), ...weakenedWatches(edits, current, prompt, Date.now(), { ...live, ...ranges })];
}
