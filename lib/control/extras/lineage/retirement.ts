import type { Database, Transaction } from '@/lib/adapters/database/client';
import { audit } from '@/lib/control/base/audit/audit';
import type { Context } from '@/lib/control/base/operation';
import { ownersOf } from '@/lib/control/core/prompts/owners';
import { lockPrompt } from '@/lib/control/core/prompts/save';
import { archiveTime, decideRetirement, IDLE_DAYS, type RetirementState } from '@/lib/domain/lineage/retirement';
import { routine } from '@/lib/serving/platform/background';
import { notify } from '@/lib/serving/webhooks/notify';

type PromptUse = { id: string; name: string | null; usedAt: Date; needed: boolean } & Record<
  'noticedAt' | 'archivedAt',
  Date | null
>;

/**
 * A prompt is needed while another's live or canary bundle pins it, a key falls back on it, or it is itself in canary.
 * Calls are read from the longest rollups, so they are dated to within six hours.
 */
export const readPromptUse = (db: Transaction, project: string, ids: string[] | null) => db.$queryRaw<PromptUse[]>`
  WITH called AS (
    SELECT prompt AS id, least(now(), max(start) + interval '6 hours') AS at FROM "Rollup"
    WHERE project = ${project} AND minutes = 360 AND (${ids}::text[] IS NULL OR prompt = ANY(${ids})) GROUP BY 1
  ), pinned AS (
    SELECT pin ->> 'id' AS id, max(greatest("openedAt", "startedAt", "liveAt", "endedAt")) AS at,
      bool_or(state = 'canary' OR (state = 'live' AND prompt <> pin ->> 'id')) AS needed
    FROM "Release", jsonb_array_elements(contents) pin WHERE project = ${project} AND pin ->> 'kind' = 'prompt' GROUP BY 1
  )
  SELECT p.id, p.name, r."noticedAt", r."archivedAt", greatest(p."updatedAt", called.at, pinned.at, r."keptAt") AS "usedAt",
    coalesce(pinned.needed, false) OR EXISTS (
      SELECT FROM "Key" k WHERE k.project = p.project AND k."defaultPrompt" = p.id AND k."revokedAt" IS NULL
        AND coalesce(k."expiresAt" > now(), true)) AS needed
  FROM "Prompt" p LEFT JOIN called USING (id) LEFT JOIN pinned USING (id)
    LEFT JOIN "Retirement" r ON r.project = p.project AND r.prompt = p.id
  WHERE p.project = ${project} AND (${ids}::text[] IS NULL OR p.id = ANY(${ids})) ORDER BY p.id`;

const stateOf = ({ usedAt, needed, noticedAt, archivedAt }: PromptUse): RetirementState => ({
  usedAt: +usedAt,
  needed,
  noticedAt: noticedAt?.getTime(),
  archivedAt: archivedAt?.getTime(),
});

function notificationOf(step: 'notify' | 'archive', id: string, now: Date) {
  const day = new Date(archiveTime(+now)).toISOString().slice(0, 10);
  return step === 'notify'
    ? {
        title: { en: `"${id}" has not been used for ${IDLE_DAYS} days`, zh: `“${id}”已有 ${IDLE_DAYS} 天无人使用` },
        body: {
          en: `It will be archived on ${day}, unless it is used or you choose to keep it.`,
          zh: `如果仍然无人使用，也没有人选择保留，它将于 ${day} 归档。`,
        },
      }
    : {
        title: { en: `"${id}" has been archived`, zh: `“${id}”已归档` },
        body: { en: 'Nothing was deleted, and you can bring it back.', zh: '内容都还在，随时可以取消归档。' },
      };
}

const ACTIONS = {
  notify: 'prompt.retirement_noticed',
  archive: 'prompt.archived',
  revive: 'prompt.revived',
  keep: 'prompt.kept',
};

/** The caller holds the prompt's lock. */
export async function retire(
  tx: Transaction,
  by: Pick<Context, 'project'> & Partial<Pick<Context, 'actor'>>,
  prompt: string,
  step: keyof typeof ACTIONS,
) {
  const [{ project }, now, action] = [by, new Date(), ACTIONS[step]];
  const active = { noticedAt: null, archivedAt: null };
  const changes = { notify: { noticedAt: now }, archive: { archivedAt: now }, revive: active };
  const update = step === 'keep' ? { ...active, keptAt: now } : changes[step];
  const where = { project_prompt: { project, prompt } };
  await tx.retirement.upsert({ where, update, create: { project, prompt, ...update } });
  if (step === 'notify' || step === 'archive') {
    const to = (await ownersOf(tx, project, prompt)).map(({ id }) => id);
    const link = `/prompts/${encodeURIComponent(prompt)}`;
    await notify(tx, { project, kind: action, ...notificationOf(step, prompt, now), link, to, data: { prompt } });
  }
  await audit(tx, by, { action, subject: `prompt:${prompt}` });
}

export async function checkRetirements(db: Database, project: string) {
  const decide = (found?: PromptUse) => (found ? decideRetirement(stateOf(found), Date.now()) : 'wait');
  const prompts = await readPromptUse(db, project, null);
  // Rollups may be set to expire sooner than a prompt counts as idle, so the last use is kept here too.
  await db.$executeRaw`
    INSERT INTO "Retirement" AS old (project, prompt, "keptAt") SELECT ${project}, id, at::timestamptz
    FROM unnest(${prompts.map(({ id }) => id)}::text[], ${prompts.map(({ usedAt }) => usedAt.toISOString())}::text[]) used(id, at)
    ON CONFLICT (project, prompt) DO UPDATE SET "keptAt" = excluded."keptAt"
    WHERE old."keptAt" IS NULL OR old."keptAt" < excluded."keptAt"`;
  const due = prompts.filter((found) => decide(found) !== 'wait');
  for (const { id } of due)
    await db.$transaction(async (tx) => {
      // Again under the lock, since a save or another replica may have come first.
      await lockPrompt(tx, project, id);
      const step = decide((await readPromptUse(tx, project, [id]))[0]);
      if (step !== 'wait') await retire(tx, { project }, id, step);
    });
}

export const retirePrompts = routine({
  name: 'lineage.retire',
  everyMs: 15 * 60_000,
  async run({ db }) {
    for (const { id } of await db.project.findMany({ select: { id: true } })) await checkRetirements(db, id);
  },
});
