'use client';

import { ChartSpline, Plus } from 'lucide-react';
import { ratioIn } from '@/lib/domain/metrics/tally';
import { describeDefinition, kindOf } from '@/lib/domain/ratio-definitions/catalog';
import { sum } from '@/lib/domain/statistics/averages';
import { FRESH, useRead } from '../api';
import { useFormat, useLocale, useMessages } from '../i18n';
import { NEW_RATIO_HREF, ownRatioHref, useDefinitionsQuery } from '../known-ratios/use-ratios';
import { usePromptName } from '../observed/prompt-name';
import { CountingNote } from '../ratios/own-ratio-note';
import { DataTable, EmptyState, LinkButton, PageLayout } from '../ui';
import { definitionMessages, KIND_NAMES } from './messages';

export function OwnRatiosPage() {
  const t = useMessages(definitionMessages);
  const locale = useLocale();
  const { percent, list } = useFormat();
  const promptName = usePromptName();
  const query = useDefinitionsQuery();
  const bundles = useRead('GET /ratios', { minutes: 1440 }, FRESH).data?.items ?? [];
  function shareOf(id: string) {
    const whole = (part: 'count' | 'total') => sum(bundles.map((figures) => ratioIn(figures, id)[part]));
    return whole('total') ? percent(whole('count') / whole('total')) : '–';
  }
  const add = (
    <LinkButton variant="primary" icon={Plus} href={NEW_RATIO_HREF}>
      {t.addRatio}
    </LinkButton>
  );
  return (
    <PageLayout title={t.ownRatios} description={t.purpose} actions={add} back={{ href: '/ratios', label: t.ratios }}>
      <DataTable
        label={t.ownRatios}
        query={query}
        rows={query.data?.items}
        href={({ id }) => ownRatioHref(id)}
        empty={<EmptyState icon={ChartSpline} title={t.noneYet} description={t.noneYetHint} />}
        columns={[
          {
            header: t.name,
            className: 'w-full max-w-0',
            cell(definition) {
              const { name, meaning } = describeDefinition(definition);
              return (
                <>
                  <div className="truncate font-medium">{name[locale]}</div>
                  <div className="truncate text-muted text-xs">{meaning[locale]}</div>
                </>
              );
            },
          },
          {
            header: t.recognisedBy,
            from: 'lg',
            className: 'whitespace-nowrap text-muted',
            cell: (definition) => t[KIND_NAMES[kindOf(definition)]],
          },
          {
            header: t.prompts,
            from: 'md',
            className: 'max-w-48 truncate text-muted',
            cell: ({ prompts }) => (prompts ? list(prompts.map(promptName)) : t.allPrompts),
          },
          { header: t.direction, from: 'sm', className: 'whitespace-nowrap text-muted', cell: ({ worse }) => t[worse] },
          {
            header: t.lastDay,
            align: 'right',
            className: 'whitespace-nowrap',
            cell: ({ id, counting }) => (counting ? <CountingNote {...counting} /> : shareOf(id)),
          },
        ]}
      />
    </PageLayout>
  );
}
