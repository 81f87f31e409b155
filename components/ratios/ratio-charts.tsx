'use client';

import { Activity } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { RATIOS } from '@/lib/domain/ratio/meanings';
import { RatioName } from '@/lib/domain/ratio/ratio';
import { useMay, useRead } from '../api';
import { useFormat, useLocale, useMessages } from '../i18n';
import { Card, EmptyState, LinkButton, Loaded } from '../ui';
import { messages } from './messages';
import { RatioCard } from './ratio-card';

type Props = {
  prompt?: string;
  environment?: string;
  /** How far back to look, unless `from` is given. By default a day. */
  minutes?: number;
  from?: string;
  to?: string;
  only?: readonly RatioName[];
};

export const REFRESH_MS = 5000;

export function RatioCharts({ only = RatioName.options, ...selection }: Props) {
  const t = useMessages(messages);
  const locale = useLocale();
  const { list } = useFormat();
  const router = useRouter();
  const mayReadTurns = useMay('conversation:read');
  const query = useRead(
    'GET /ratios/series',
    { ...selection, fit: true },
    { everyMs: !selection.to && REFRESH_MS, keepPrevious: true },
  );

  const openTurns = (name: RatioName) => (from: number, to: number) => {
    const { prompt = '', environment = '' } = selection;
    const ratio = RATIOS[name].unit === 'share' ? name : '';
    router.push(
      `/turns?${new URLSearchParams({ prompt, environment, ratio, from: new Date(from).toISOString(), to: new Date(to).toISOString() })}`,
    );
  };

  return (
    <Loaded query={query}>
      {(series) => {
        if (series.groups.length === 0) {
          return (
            <Card flush>
              <EmptyState
                icon={Activity}
                title={t.noTraffic}
                actions={<LinkButton href="/connect">{t.connect}</LinkButton>}
              >
                {t.noTrafficHint}
              </EmptyState>
            </Card>
          );
        }
        const measured = only.filter((name) => series.groups.some(({ ratios }) => ratios[name].total > 0));
        const others = only.filter((name) => !measured.includes(name)).map((name) => RATIOS[name].name[locale]);
        return (
          <div className="flex min-w-0 flex-col gap-3">
            <div className="grid grid-cols-[repeat(auto-fit,minmax(min(100%,19rem),1fr))] gap-4">
              {measured.map((name) => (
                <RatioCard key={name} name={name} series={series} onPick={mayReadTurns ? openTurns(name) : undefined} />
              ))}
            </div>
            <div className="flex flex-wrap items-center gap-x-5 gap-y-1 text-muted text-xs">
              <span className="flex items-center gap-1.5">
                <span className="w-4 border-muted border-t border-dashed" />
                {t.beforeGuards}
              </span>
              <span className="flex items-center gap-1.5">
                <span className="h-3 border-muted border-l" />
                {t.release}
              </span>
              {others.length > 0 && <span className="text-faint">{t.nothingToMeasure(list(others))}</span>}
            </div>
          </div>
        );
      }}
    </Loaded>
  );
}
