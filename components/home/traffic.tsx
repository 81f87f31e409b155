import Link from 'next/link';
import { FRESH, type Item, useRead } from '../api';
import { useFormat, useLocale, useMessages } from '../i18n';
import { useRatios } from '../known-ratios/use-ratios';
import { Callout, DataTable, EmptyState, Section } from '../ui';
import { homeMessages } from './messages';

type Bundles = Item<'GET /ratios'>[];

const BUILT_IN_SHOWN = ['emoji', 'repeat', 'error'];
const OWN_SHOWN = 3;
const sum = (bundles: Bundles, of: (bundle: Bundles[number]) => number) =>
  bundles.reduce((total, bundle) => total + of(bundle), 0);
const partOf = (bundles: Bundles, id: string, part: 'count' | 'total') =>
  sum(bundles, ({ ratios }) => ratios[id]?.[part] ?? 0);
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

  const known = useRatios();
  // A team's own come first, since it chose them. Of many, those that the most turns met.
  const own = known
    .filter(({ id, kind }) => kind !== 'builtIn' && partOf(all ?? [], id, 'total'))
    .sort((a, b) => partOf(all ?? [], b.id, 'count') - partOf(all ?? [], a.id, 'count'));
  const shown = [...own.slice(0, OWN_SHOWN), ...known.filter(({ id }) => BUILT_IN_SHOWN.includes(id))];

  /** The least width at which a column shows. A phone has room for two short names, or one of a team's own. */
  function widthOf(id: string, at: number) {
    if (own.length === 0) return id === 'repeat' ? ('sm' as const) : undefined;
    return at === 0 ? undefined : id === 'error' ? ('sm' as const) : ('lg' as const);
  }

  function share(bundles: Bundles, id: string) {
    const total = partOf(bundles, id, 'total');
    return total ? format.percent(partOf(bundles, id, 'count') / total) : '–';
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
          ...shown.map(({ id, name }, at) => ({
            header: (
              <span title={name[locale]} className="ml-auto block w-fit max-w-32 truncate">
                {name[locale]}
              </span>
            ),
            align: 'right' as const,
            from: widthOf(id, at),
            cell: ({ bundles }: { bundles: Bundles }) => share(bundles, id),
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
