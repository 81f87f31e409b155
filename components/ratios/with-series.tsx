import { Activity } from 'lucide-react';
import type { ReactNode } from 'react';
import { useMessages } from '../i18n';
import { EmptyCard, LinkButton, Loaded } from '../ui';
import { Legend } from './legend';
import { ratioMessages } from './messages';
import type { RatioScope, RatioSelection } from './scope';
import { type ChartData, type SeriesSplit, useSeries } from './use-series';

type Props = {
  selection: RatioSelection;
  by: SeriesSplit;
  p95?: boolean;
  /** With it, the lines are named above the charts. */
  onNarrow?(change: Partial<RatioScope>): void;
  children(charted: ChartData): ReactNode;
};

export function WithSeries({ selection, by, p95, onNarrow, children }: Props) {
  const t = useMessages(ratioMessages);
  const { query, chart } = useSeries(selection, by, p95);
  return (
    <Loaded query={query}>
      {(series) => {
        if (series.groups.length === 0)
          return (
            <EmptyCard
              icon={Activity}
              title={t.noTraffic}
              actions={<LinkButton href="/connect">{t.connect}</LinkButton>}
              description={t.noTrafficHint}
            />
          );
        const charted = chart(series);
        return (
          <div className="flex min-w-0 flex-col gap-4">
            {onNarrow && series.groups.length > 1 && (
              <Legend groups={charted.groups} onChoose={(group) => onNarrow({ [series.by]: group })} />
            )}
            {children(charted)}
          </div>
        );
      }}
    </Loaded>
  );
}
