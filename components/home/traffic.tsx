import Link from 'next/link';
import { RATIOS } from '@/lib/domain/ratio/descriptions';
import { FRESH, type Item, useRead } from '../api';
import { useFormat, useLocale, useMessages } from '../i18n';
import { Callout, DataTable, EmptyState, Section } from '../ui';
import { homeMessages } from './messages';

type Bundles = Item<'GET /ratios'>[];

const SHOWN = ['emoji', 'repeat', 'error'] as const;
const sum = (bundles: Bundles, of: (bundle: Bundles[number]) => number) =>
  bundles.reduce((total, bundle) => total + of(bundle), 0);
const turnsOf = (bundles: Bundles) => sum(bundles, ({ turns }) => turns);

export function TrafficSection() {
  const t = useMessages(homeMessages);
  const locale = useLocale();
  const format = useFormat();
  const ratios = useRead('GET /ratios', { environment: 'production' }, FRESH);
  // An app's own prompts have a table of their own.
  const all = ratios.data?.items.filter(({ bundle }) => bundle);
  const anonymous = all ? sum(all, (bundle) => bundle.anonymous) / turnsOf(all) : 0;
  const prompts =
    all &&
    [...new Set(all.map(({ prompt }) => prompt))]
      .map((prompt) => ({ prompt, bundles: all.filter((bundle) => bundle.prompt === prompt) }))
      .sort((a, b) => turnsOf(b.bundles) - turnsOf(a.bundles));

  function share(bundles: Bundles, name: (typeof SHOWN)[number]) {
    const total = sum(bundles, ({ ratios }) => ratios[name].total);
    return total ? format.percent(sum(bundles, ({ ratios }) => ratios[name].count) / total) : '–';
  }
  return (
    <Section
      title={t.traffic}
      actions={
        <Link href="/ratios" className="link">
          {t.allRatios}
        </Link>
      }
    >
      <DataTable
        label={t.traffic}
        rows={prompts?.slice(0, 8)}
        query={ratios}
        rowKey={({ prompt }) => prompt}
        href={({ prompt }) => `/ratios?${new URLSearchParams({ prompt })}`}
        empty={<EmptyState title={t.noTraffic} className="py-8" />}
        columns={[
          { header: t.prompt, className: 'w-2/5 font-medium', cell: ({ prompt }) => prompt },
          { header: t.turns, align: 'right', cell: ({ bundles }) => format.number(turnsOf(bundles)) },
          ...SHOWN.map((name) => ({
            header: RATIOS[name].name[locale],
            align: 'right' as const,
            from: name === 'repeat' ? ('sm' as const) : undefined,
            cell: ({ bundles }: { bundles: Bundles }) => share(bundles, name),
          })),
        ]}
      />
      {anonymous > 0 && (
        <Callout title={t.anonymous(format.percent(anonymous))} link={{ href: '/connect?app=new', label: t.howToFix }}>
          {t.anonymousHint}
        </Callout>
      )}
    </Section>
  );
}
