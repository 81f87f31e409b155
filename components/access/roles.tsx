import { ROLE_NAMES, ROLES, type Role } from '@/lib/domain/access/permissions';
import { useLocale, useMessages } from '../i18n';
import { Badge, Checkbox } from '../ui';
import { accessMessages, roleHints } from './messages';

export function RoleBadges({ roles }: { roles: readonly Role[] }) {
  const locale = useLocale();
  return (
    <span className="flex flex-wrap gap-1">
      {roles.map((role) => (
        <Badge key={role} tone={role === 'admin' ? 'accent' : 'neutral'}>
          {ROLE_NAMES[role][locale]}
        </Badge>
      ))}
    </span>
  );
}

export function RoleChoice({ value, onValue }: { value: Role[]; onValue(roles: Role[]): void }) {
  const t = useMessages(accessMessages);
  const hints = useMessages(roleHints);
  const locale = useLocale();
  return (
    <fieldset className="flex flex-col gap-2.5">
      <legend className="mb-2 font-medium">{t.roles}</legend>
      {ROLES.map((role) => (
        <Checkbox
          key={role}
          label={ROLE_NAMES[role][locale]}
          hint={hints[role]}
          checked={value.includes(role)}
          onValue={(on) => onValue(ROLES.filter((other) => (other === role ? on : value.includes(other))))}
        />
      ))}
    </fieldset>
  );
}
