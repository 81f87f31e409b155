import { z } from 'zod';
import type { Transaction } from '@/lib/adapters/database/client';
import { isSameValue } from '@/lib/domain/merge/fields';
import { Problem } from '@/lib/domain/problem';

/** The state that a save started from. Without it, the save overwrites whatever is there. */
export const BaseState = z
  .record(z.string(), z.unknown())
  .nullish()
  .describe('Fields with the values that you last read, or null for something new. If they have changed since: 409.');
export type BaseState = z.infer<typeof BaseState>;

/** For a setting that may have no row to lock yet. Take it before every other lock. */
export const lockSettings = (tx: Transaction, project: string) =>
  tx.$executeRaw`SELECT FROM "Project" WHERE id = ${project} FOR NO KEY UPDATE`;

/** Refuses a save that would undo one that its maker has not seen. Read `stored` under a lock, and with no secret. */
export function refuseStale(base: BaseState, stored: Record<string, unknown> | null) {
  if (base === undefined || (!base && !stored)) return;
  if (!base) {
    throw new Problem(409, 'already_exists', {
      cause: { en: 'Somebody has already added one with this name.', zh: '已经有人添加了同名的一项。' },
      fix: { en: 'Choose another name, or edit theirs.', zh: '请换一个名称，或直接编辑已有的那一项。' },
    });
  }
  if (!stored) {
    throw new Problem(409, 'removed', {
      cause: { en: 'Somebody has removed this while you were editing it.', zh: '在你编辑期间，有人移除了这一项。' },
      fix: { en: 'If it is still needed, add it again.', zh: '如果仍然需要，请重新添加。' },
    });
  }
  const fields = Object.keys(base);
  const unknown = fields.find((field) => !Object.hasOwn(stored, field));
  if (unknown !== undefined) {
    const known = Object.keys(stored).join(', ');
    throw new Problem(422, 'invalid_request', {
      cause: { en: `base has no field "${unknown}".`, zh: `base 中没有“${unknown}”这个字段。` },
      fix: { en: `Its fields are: ${known}.`, zh: `可用的字段有：${known}。` },
    });
  }
  if (fields.every((field) => isSameValue(base[field], stored[field]))) return;
  throw new Problem(409, 'stale_base', {
    cause: {
      en: 'Somebody else has saved this while you were editing it, so yours is not saved.',
      zh: '在你编辑期间，别人保存过这里，所以你的修改还没有保存。',
    },
    fix: { en: 'Look at their changes, then save again.', zh: '请先查看对方的修改，再重新保存。' },
    values: { current: Object.fromEntries(fields.map((field) => [field, stored[field]])) },
  });
}
