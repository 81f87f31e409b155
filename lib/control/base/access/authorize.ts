import { type Database, select } from '@/lib/adapters/database/client';
import type { Context, SignedIn } from '@/lib/control/base/operation';
import { type Actor, may, PERMISSIONS, type Permission, ROLE_NAMES } from '@/lib/domain/access/permissions';
import { notFound, Problem } from '@/lib/domain/problem';
import type { Locale } from '@/lib/domain/wording';

export type Principal = SignedIn | { userId: string; key: { id: string; project: string; environment: string } };

export function requirePermission(actor: Actor, permission: Permission) {
  if (may(actor, permission)) return;
  if (actor.key && !PERMISSIONS[permission].key) {
    throw new Problem(403, 'people_only', {
      cause: { en: 'Only a person can do this, never a key.', zh: '此操作只能由人完成，不能使用密钥。' },
      fix: { en: 'Sign in to the panel.', zh: '请登录面板操作。' },
    });
  }
  const { roles } = PERMISSIONS[permission];
  const names = (locale: Locale) =>
    new Intl.ListFormat(locale, { type: 'disjunction' }).format(roles.map((role) => ROLE_NAMES[role][locale]));
  throw new Problem(403, 'forbidden', {
    cause: { en: `This needs the role ${names('en')}.`, zh: `此操作需要${names('zh')}角色。` },
    fix: {
      en: 'Ask someone who has it, or an admin to give it to you.',
      zh: '请有该角色的同事来操作，或请管理员为你添加角色。',
    },
    values: { roles },
  });
}

const MEMBER = `
  SELECT name, roles, "credentialId" FROM "Member" JOIN "User" u ON u.id = "userId" WHERE project = $1 AND u.id = $2`;

/** Reads the roles afresh, so that removing one takes effect at the next call. */
export async function authorize(
  db: Database,
  caller: Principal,
  project: string,
  permission: Permission,
): Promise<Actor> {
  const { userId } = caller;
  const key = 'key' in caller ? caller.key : undefined;
  const [member] = await select<Pick<Actor, 'name' | 'roles'> & { credentialId: string }>(db, MEMBER, project, userId);
  if (
    !member ||
    ('key' in caller ? caller.key.project !== project : !caller.credentials.includes(member.credentialId))
  ) {
    throw new Problem(403, 'not_a_member', {
      cause: { en: `You have no access to the project "${project}".`, zh: `你无权访问项目“${project}”。` },
      fix: {
        en: 'Ask one of its admins to add you. If they have, sign in with the password or link that they gave you.',
        zh: '请该项目的管理员添加你。如已添加，请使用对方给你的密码或链接登录。',
      },
    });
  }
  const actor = { userId, name: member.name, roles: member.roles, key };
  requirePermission(actor, permission);
  return actor;
}

/** The environment that a call acts on. A deploy key reaches only its own. */
export async function requireEnvironment({ db, project, actor }: Context, id: string) {
  if (actor.key && actor.key.environment !== id) {
    throw new Problem(403, 'wrong_environment', {
      cause: {
        en: `This key is for ${actor.key.environment}, not ${id}.`,
        zh: `此密钥属于 ${actor.key.environment} 环境，不能用于 ${id}。`,
      },
    });
  }
  const environment = await db.environment.findUnique({ where: { project_id: { project, id } } });
  if (!environment) throw notFound({ en: 'environment', zh: '环境' }, id);
  return environment;
}

/** The environment that a query is limited to: the one that it names, or a deploy key's own. None means all. */
export async function environmentFilter(context: Context, named?: string) {
  if (named) await requireEnvironment(context, named);
  return named ?? context.actor.key?.environment;
}
