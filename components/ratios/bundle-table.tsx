'use client';

import { RATIOS } from '@/lib/domain/ratio/meanings';
import { RatioName } from '@/lib/domain/ratio/ratio';
import type { Item } from '../api';
import { common, useFormat, useLocale, useMessages } from '../i18n';
import { type Column, Fingerprint, Table } from '../ui';
import { messages } from './messages';
import { useRatioFormat, valuesOf } from './values';

type Bundle = Item<'GET /ratios'>;

export function BundleTable({ bundles }: { bundles: Bundle[] }) {
  const t = useMessages(messages);
  const c = useMessages(common);
  const locale = useLocale();
  const { number } = useFormat();
  const write = useRatioFormat();

  const ratioColumn = (name: RatioName): Column<Bundle> => ({
    header: RATIOS[name].name[locale],
    align: 'right',
    className: 'whitespace-nowrap',
    cell({ ratios }) {
      const values = valuesOf(ratios[name]);
      if (!values)
        return (
          <span className="text-faint" title={t.notMeasured}>
            –
          </span>
        );
      return (
        <>
          {write(name, values.after)}
          {values.before !== values.after && (
            <div className="text-faint text-xs">{t.wasBefore(write(name, values.before))}</div>
          )}
        </>
      );
    },
  });

  return (
    <Table
      label={t.byBundle}
      rows={bundles.toReversed()}
      rowKey={({ bundle }) => bundle}
      columns={[
        { header: c.prompt, cell: ({ prompt }) => prompt, className: 'whitespace-nowrap font-medium' },
        {
          header: t.bundle,
          className: 'whitespace-nowrap',
          cell: ({ bundle, release }) => (
            <>
              {release && `${t.release} #${release} `}
              <Fingerprint value={bundle} />
            </>
          ),
        },
        { header: t.turns, align: 'right', cell: ({ turns }) => number(turns) },
        ...RatioName.options.filter((name) => bundles.some(({ ratios }) => ratios[name].total > 0)).map(ratioColumn),
      ]}
    />
  );
}
