import { ROLE_NAMES, type Role } from '@/lib/domain/access/permissions';
import type { Locale, Wording } from '@/lib/domain/wording';
import type { Item } from '../api';
import { environmentName, LOCALE_FORMATS } from '../i18n';
import { AUDIT_ACTION_PHRASES } from './action-phrases';

type Event = Pick<Item<'GET /audit'>, 'action' | 'subject' | 'actorName' | 'before' | 'after'>;
type Release = { number: number; prompt: string; environment: string };
type Details = Partial<Release> & {
  name?: string | Wording;
  roles?: Role[];
  as?: Role;
  revision?: number;
  restores?: number;
  percent?: number;
};

const OTHER_PHRASE = { en: 'changed {it} ({action})', zh: '改动了{it}（{action}）' };

export function splitSubject(subject: string) {
  const [kind = '', ...rest] = subject.split(':');
  return { kind, id: rest.join(':') };
}

const detailsOf = ({ before, after }: Event): Details => ({ ...(before as object), ...(after as object) });

function nameOf(subject: string, { name, number, prompt, environment }: Details, locale: Locale) {
  const { kind, id } = splitSubject(subject);
  if (kind === 'version') return `“${id.slice(0, 8)}”`;
  if (kind === 'environment') return environmentName(id, locale);
  if (kind !== 'release' || !number) return `“${(typeof name === 'object' ? name?.[locale] : name) ?? id}”`;
  const place = environmentName(environment ?? '', locale);
  return { en: `release #${number} of “${prompt}” (${place})`, zh: `“${prompt}”的 ${number} 号发布（${place}）` }[
    locale
  ];
}

export function auditSentence(event: Event, locale: Locale, release?: Release, name?: Wording): string {
  const details = detailsOf(event);
  const blanks: Record<string, unknown> = {
    ...details,
    action: event.action,
    it: name ? `“${name[locale]}”` : nameOf(event.subject, { ...details, ...release }, locale),
    roles: details.roles && LOCALE_FORMATS[locale].list(details.roles.map((role) => ROLE_NAMES[role][locale])),
    as: details.as && ROLE_NAMES[details.as][locale],
  };
  const phrase = (AUDIT_ACTION_PHRASES.get(event.action) ?? OTHER_PHRASE)[locale].replace(/\{(\w+)\}/g, (_, blank) =>
    String(blanks[blank] ?? '?'),
  );
  return `${event.actorName ?? 'Reins'} ${phrase}`;
}
