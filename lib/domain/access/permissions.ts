// Every page of the panel loads this file, so it imports no schema library.

export const ROLES = ['admin', 'engineer', 'business', 'committee', 'legal', 'viewer'] as const;
export type Role = (typeof ROLES)[number];

const EDITORS = ['admin', 'engineer', 'business'] as const;
const ENGINEERS = ['admin', 'engineer'] as const;
const ADMINS = ['admin'] as const;

/** Who may do what. `key: true` lets a deploy key do it too, as far as its owner may. */
export const PERMISSIONS = {
  'project:read': { roles: ROLES, key: true },
  'conversation:read': { roles: [...EDITORS, 'legal'], key: true },
  'prompt:write': { roles: EDITORS, key: true },
  'corpus:write': { roles: EDITORS, key: true },
  'context:write': { roles: EDITORS, key: true },
  'playground:run': { roles: [...EDITORS, 'committee', 'legal'], key: true },
  'release:run': { roles: EDITORS, key: true },
  'release:steer': { roles: ENGINEERS, key: true },
  'release:comment': { roles: [...EDITORS, 'committee', 'legal'], key: false },
  'release:sign': { roles: EDITORS, key: false },
  'release:admit': { roles: ['committee', 'legal'], key: false },
  'version:withdraw': { roles: [...ENGINEERS, 'legal'], key: false },
  'action:confirm': { roles: EDITORS, key: false },
  'turn:label': { roles: EDITORS, key: false },
  'model:operate': { roles: ENGINEERS, key: true },
  'alert:manage': { roles: ENGINEERS, key: false },
  'key:manage': { roles: ENGINEERS, key: false },
  'privacy:manage': { roles: ['admin', 'legal'], key: false },
  'member:manage': { roles: ADMINS, key: false },
  'policy:manage': { roles: ADMINS, key: false },
  /** Providers, webhooks, channels and plugins: everything that names an outgoing address. */
  'connection:manage': { roles: ADMINS, key: false },
} as const satisfies Record<string, { roles: readonly Role[]; key: boolean }>;
export type Permission = keyof typeof PERMISSIONS;

/** A person, or a deploy key acting as its owner within one environment. */
export type Actor = { userId: string; name: string; roles: Role[]; key?: { id: string; environment: string } };

export function may(actor: Pick<Actor, 'roles' | 'key'>, permission: Permission): boolean {
  const { roles, key } = PERMISSIONS[permission];
  return (key || !actor.key) && roles.some((role) => actor.roles.includes(role));
}

export const ROLE_NAMES = {
  admin: { en: 'Admin', zh: '管理员' },
  engineer: { en: 'Engineer', zh: '工程师' },
  business: { en: 'Business', zh: '业务人员' },
  committee: { en: 'Committee', zh: '治理委员' },
  legal: { en: 'Legal', zh: '法务' },
  viewer: { en: 'Viewer', zh: '访客' },
} as const;
