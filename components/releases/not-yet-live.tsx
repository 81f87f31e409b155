import { hrefTo, type Item, useRead } from '../api';
import { useMessages } from '../i18n';
import { ExtraSlot } from '../slots';
import { Callout, LinkButton } from '../ui';
import { releaseMessages } from './messages';
import { ReleaseButton } from './release-button';
import { ReleaseStateBadge } from './state-badge';

/** A prompt's own page has its Release button in the header. */
function ReleaseAction({ prompt, pending, isOwn }: Item<'GET /behind'> & { isOwn: boolean }) {
  const t = useMessages(releaseMessages);
  if (!pending) return !isOwn && <ReleaseButton prompt={prompt} size="sm" />;
  return (
    <>
      <ReleaseStateBadge {...pending} />
      <LinkButton size="sm" href={hrefTo('/releases', pending.id)}>
        {t.seeRelease(pending.number)}
      </LinkButton>
    </>
  );
}

/** Says where a saved corpus or prompt has yet to reach production, and offers the release. Nothing if it is live. */
export function NotYetLive(source: { corpus: string } | { prompt: string }) {
  const t = useMessages(releaseMessages);
  const items = useRead('GET /behind', { ...source, environment: 'production' }).data?.items ?? [];
  const [first] = items;
  if (!first) return null;
  const isOwn = (prompt: string) => 'prompt' in source && source.prompt === prompt;
  if (items.length === 1) {
    const itself = isOwn(first.prompt);
    return (
      <Callout
        tone="warn"
        title={itself ? t.notLive : `${t.notLiveIn(1)} · ${first.prompt}`}
        action={<ReleaseAction {...first} isOwn={itself} />}
      />
    );
  }
  return (
    <Callout tone="warn" title={t.notLiveIn(items.length)}>
      <ul className="mt-1.5 flex max-h-48 flex-col gap-1.5 overflow-y-auto">
        {items.map((item) => (
          <li key={item.prompt} className="flex min-h-7 shrink-0 flex-wrap items-center gap-2">
            <span className="min-w-0 flex-1 basis-24 truncate">{item.prompt}</span>
            <ReleaseAction {...item} isOwn={isOwn(item.prompt)} />
          </li>
        ))}
      </ul>
      <ExtraSlot of="NotLiveActions" {...source} environment="production" behind={items} />
    </Callout>
  );
}
