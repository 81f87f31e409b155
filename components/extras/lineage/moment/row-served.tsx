import Link from 'next/link';
import { useState } from 'react';
import { hrefTo, useMay, useRead } from '@/components/api';
import { environmentName, useFormat, useLocale, useMessages } from '@/components/i18n';
import { Button, Loaded, Timeline } from '@/components/ui';
import { governanceHref } from '../links';
import { momentMessages } from './messages';

const AT_ONCE = 5;

export function RowServed({ id, row }: { id: string; row: string }) {
  const [t, format, locale] = [useMessages(momentMessages), useFormat(), useLocale()];
  const [before, setBefore] = useState<string>();
  const [most, setMost] = useState(AT_ONCE);
  const mayRead = useMay('conversation:read');
  const query = useRead('GET /corpora/{id}/rows/{row}/served', { id, row, before }, { keepPrevious: true });
  const turnHref = (reply: string) => (mayRead ? hrefTo('/turns', reply) : governanceHref({ tab: 'moment', reply }));
  return (
    <section className="flex flex-col gap-2">
      <h3 className="font-medium">{t.rowServed}</h3>
      <Loaded query={query}>
        {({ periods, turns, before: earlier }) =>
          periods.length ? (
            <>
              <Timeline
                items={periods.slice(0, most).map(({ prompt, environment, number, from, to, ...period }) => ({
                  key: period.release + from,
                  tone: to ? 'neutral' : 'ok',
                  title: (
                    <Link
                      prefetch={false}
                      href={governanceHref({ tab: 'moment', prompt, environment, at: from })}
                      className="link"
                    >
                      {prompt} #{number}
                    </Link>
                  ),
                  aside: environmentName(environment, locale),
                  detail: [
                    `${format.dateTime(from)} – ${to ? format.dateTime(to) : t.untilNow}`,
                    period.arm === 'canary' && `${t.canary} ${period.percent}%`,
                    !period.isCurrent && t.earlierWording(period.revision),
                  ]
                    .filter(Boolean)
                    .join(' · '),
                }))}
              />
              {periods.length > most && (
                <Button size="sm" variant="ghost" onClick={() => setMost(most * 4)}>
                  {t.loadMore}
                </Button>
              )}
              <h4 className="font-medium text-muted text-xs">{t.shownIn}</h4>
              {!turns.length && <p className="text-faint text-xs">{t.noTurns}</p>}
              {turns.map(({ requestId, startedAt, prompt }) => (
                <Link key={requestId} prefetch={false} href={turnHref(requestId)} className="link truncate text-xs">
                  {format.dateTime(startedAt)} · {prompt}
                </Link>
              ))}
              {earlier && (
                <Button size="sm" variant="ghost" loading={query.isFetching} onClick={() => setBefore(earlier)}>
                  {t.further}
                </Button>
              )}
            </>
          ) : (
            <p className="text-faint text-xs">{t.neverServed}</p>
          )
        }
      </Loaded>
    </section>
  );
}
