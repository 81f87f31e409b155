import type { Transaction } from '@/lib/adapters/database/client';
import type { RatioDefinition as Row } from '@/lib/adapters/database/generated/client';
import { audit } from '@/lib/control/base/audit/audit';
import type { Context } from '@/lib/control/base/operation';
import { type BaseState, lockSettings, refuseStale } from '@/lib/control/base/stale';
import { isSameValue } from '@/lib/domain/merge/fields';
import { Problem } from '@/lib/domain/problem';
import { COUNTING_FIELDS, MOST_DEFINITIONS, RatioSettings } from '@/lib/domain/ratio-definitions/definition';
import { baseOf } from '@/lib/domain/ratio-definitions/rules';
import { pastToCount } from './count-past';

type Author = Pick<Context, 'project' | 'actor'>;

export const findCurrent = (db: Transaction, project: string, id: string) =>
  db.ratioDefinition.findFirst({ where: { project, id, retiredAt: null } });

/** With every field, so that a save can name the ones that it saw empty. */
const stateOf = (settings: RatioSettings) =>
  Object.fromEntries(Object.keys(RatioSettings.shape).map((field) => [field, Reflect.get(settings, field) ?? null]));

/** A definition watches every environment, so a key for one must not be able to blind another. */
export async function requireEveryEnvironment(tx: Transaction, { project, actor: { key } }: Author) {
  if (!key || !(await tx.environment.count({ where: { project, id: { not: key.environment } } }))) return;
  throw new Problem(403, 'wrong_environment', {
    cause: {
      en: `A ratio watches every environment, and this key is only for ${key.environment}.`,
      zh: `比率对所有环境生效，而此密钥只属于 ${key.environment} 环境。`,
    },
    fix: {
      en: 'Change it in the panel, or with `reins push --email <your email>`.',
      zh: '请在面板中修改，或执行 `reins push --email <你的邮箱>`。',
    },
  });
}

async function requireRoom(tx: Transaction, project: string) {
  if ((await tx.ratioDefinition.count({ where: { project, retiredAt: null } })) < MOST_DEFINITIONS) return;
  throw new Problem(422, 'too_many_ratios', {
    cause: {
      en: `A project has at most ${MOST_DEFINITIONS} ratios of its own.`,
      zh: `每个项目最多有 ${MOST_DEFINITIONS} 个自定义比率。`,
    },
    fix: { en: 'Remove one that you no longer watch.', zh: '请先移除不再关注的比率。' },
  });
}

export const retire = (tx: Transaction, { number }: Row) =>
  tx.ratioDefinition.update({ where: { number }, data: { retiredAt: new Date(), countedFrom: null } });

async function create(tx: Transaction, project: string, id: string, settings: RatioSettings) {
  // A judge has a budget, and draws its own sample.
  const past = { ...(await pastToCount(tx, project)), ...(settings.judge && { countedFrom: null }) };
  // Recording waits from here until the commit.
  const [{ number }] = await tx.$queryRaw<[{ number: number }]>`
    INSERT INTO "RatioClock" VALUES (1, 1) ON CONFLICT (id) DO UPDATE SET number = "RatioClock".number + 1 RETURNING number`;
  return tx.ratioDefinition.create({ data: { number, project, id, settings, outOf: baseOf(settings), ...past } });
}

export async function saveSettings(
  tx: Transaction,
  context: Author,
  id: string,
  settings: RatioSettings,
  base: BaseState,
) {
  const { project } = context;
  await lockSettings(tx, project);
  const old = await findCurrent(tx, project, id);
  const [before, after] = [old && stateOf(old.settings), stateOf(settings)];
  if (old && base !== null && isSameValue(before, after)) return old;
  refuseStale(base, before);
  await requireEveryEnvironment(tx, context);

  const countsTheSame = old && COUNTING_FIELDS.every((field) => isSameValue(before?.[field], after[field]));
  if (!old) await requireRoom(tx, project);
  else if (!countsTheSame) await retire(tx, old);
  const saved = countsTheSame
    ? await tx.ratioDefinition.update({ where: { number: old.number }, data: { settings } })
    : await create(tx, project, id, settings);
  const action = old ? 'ratio.changed' : 'ratio.defined';
  await audit(tx, context, { action, subject: `ratio:${id}`, before: old?.settings, after: settings });
  return saved;
}
