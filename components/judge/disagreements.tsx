import Link from 'next/link';
import { useState } from 'react';
import { hrefTo, type Output, useRead } from '../api';
import { useMessages } from '../i18n';
import { Badge, Button, Card, ProblemNote } from '../ui';
import { ExchangeView, VerdictView } from './exchange-view';
import { LabelChoice } from './label-choice';
import { MakeCase } from './make-case';
import { judgeMessages } from './messages';

type Disagreement = Output<'GET /judge/ratios/{id}/disagreements'>['items'][number];

const SHOWN_FIRST = 5;

export function Disagreements({ id, number }: { id: string; number: number }) {
  const t = useMessages(judgeMessages);
  const { data, error, refetch } = useRead('GET /judge/ratios/{id}/disagreements', { id }, { everyMs: 15_000 });
  const [most, setMost] = useState(SHOWN_FIRST);
  // A turn stays where it is once its label is changed, so that the change can be seen and taken back.
  const [changed, setChanged] = useState(new Map<string, Disagreement>());
  const byId = new Map([...(data?.items ?? []).map((item) => [item.requestId, item] as const), ...changed]);
  const items = [...byId.values()].sort((a, b) => b.startedAt.localeCompare(a.startedAt));
  if (error && !data) return <ProblemNote error={error} onRetry={refetch} />;
  if (items.length === 0) return null;
  return (
    <Card flush title={t.disagreements} description={t.disagreementsHint}>
      <ul className="divide-y">
        {items.slice(0, most).map((item) => (
          <li key={item.requestId} className="grid gap-x-8 gap-y-3 p-4 md:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
            <ExchangeView turn={item} compact />
            <div className="flex flex-col items-start gap-2.5">
              <VerdictView {...item} />
              <LabelChoice
                {...{ id, number, requestId: item.requestId, label: item.label }}
                onSaved={(label) =>
                  setChanged((all) => new Map(all).set(item.requestId, { ...item, label, isCarried: false }))
                }
              />
              {item.isCarried && <Badge>{t.carried}</Badge>}
              <div className="flex flex-wrap items-center gap-3">
                {item.label !== null && <MakeCase id={id} turn={item} label={item.label} />}
                <Link href={hrefTo('/turns', item.requestId)} className="link text-xs">
                  {t.openTurn}
                </Link>
              </div>
            </div>
          </li>
        ))}
      </ul>
      {items.length > most && (
        <Button variant="ghost" className="m-2" onClick={() => setMost(Infinity)}>
          {t.loadMore}
        </Button>
      )}
    </Card>
  );
}
