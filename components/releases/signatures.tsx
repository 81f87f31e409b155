import { Check } from 'lucide-react';
import { ROLE_NAMES } from '@/lib/domain/access/permissions';
import { SignerRole } from '@/lib/domain/release/policy';
import { useLocale, useMessages } from '../i18n';
import { Badge, Card, PersonView } from '../ui';
import { releaseMessages } from './messages';
import type { ReleaseProps } from './types';

export function SignaturesCard({
  release: { signatures, policy, admittedBy, state, emergency, overtakenBy },
}: ReleaseProps) {
  const t = useMessages(releaseMessages);
  const locale = useLocale();
  // Of each person, only the signature that counts, or else their latest.
  const shown = [
    ...new Map([...signatures, ...signatures.filter(({ valid }) => valid)].map((one) => [one.id, one])).values(),
  ];
  const empty = SignerRole.options.flatMap((role) => {
    const length = (policy.signatures[role] ?? 0) - shown.filter(({ valid, as }) => valid && as === role).length;
    return Array.from({ length: state === 'review' && !overtakenBy ? length : 0 }, (_, place) => ({
      role,
      key: `${role}${place}`,
    }));
  });
  return (
    <Card title={t.signatures}>
      {shown.map(({ id, name, as, valid, isAuthor, reason }) => (
        <div key={id}>
          <div className="flex items-center justify-between gap-2">
            <PersonView
              name={name}
              detail={[ROLE_NAMES[as][locale], isAuthor && t.madeChanges].filter(Boolean).join(' · ')}
            />
            {valid ? <Check className="text-ok" /> : <Badge>{t.void}</Badge>}
          </div>
          {reason && <p className="wrap-anywhere mt-1 ml-9.5 text-muted text-xs">{reason}</p>}
        </div>
      ))}
      {empty.map(({ role, key }) => (
        <p key={key} className="flex items-center gap-2.5 text-muted">
          <span className="size-7 rounded-full border border-line-strong border-dashed" />
          {t.waitingFor(ROLE_NAMES[role][locale])}
        </p>
      ))}
      {shown.some(({ valid }) => !valid) && <p className="text-faint text-xs">{t.voidHint}</p>}
      {!shown.length && !empty.length && (
        <p className="text-muted">
          {state === 'closed' || overtakenBy ? '—' : emergency ? t.unsigned : t.noSignatures}
        </p>
      )}
      {admittedBy && <p className="border-t pt-3 text-muted">{t.admittedBy(admittedBy.name)}</p>}
    </Card>
  );
}
