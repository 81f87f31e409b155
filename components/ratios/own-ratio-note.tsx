import { useQueryClient } from '@tanstack/react-query';
import { useEffect } from 'react';
import { ratioIn } from '@/lib/domain/metrics/tally';
import { appliesTo } from '@/lib/domain/ratio-definitions/catalog';
import { sum } from '@/lib/domain/statistics/averages';
import { useRead } from '../api';
import { useFormat, useMessages } from '../i18n';
import { type SavedDefinition, useDefinitions } from '../known-ratios/use-ratios';
import { ProgressNote } from '../ui';
import { ratioMessages } from './messages';
import type { RatioSelection } from './scope';
import { refreshOf } from './use-series';

const isChartQuery = ({ queryKey }: { queryKey: readonly unknown[] }) =>
  queryKey.includes('GET /ratios') || queryKey.includes('GET /ratios/series');

/** It goes when the count is done, and the charts are then read again. */
export function CountingNote({ done, total }: NonNullable<SavedDefinition['counting']>) {
  const t = useMessages(ratioMessages);
  const { percent } = useFormat();
  const queries = useQueryClient();
  useEffect(() => () => void queries.invalidateQueries({ predicate: isChartQuery }), [queries]);
  return <ProgressNote value={done / total} label={t.counting(percent(done / total))} className="gap-1 py-0 text-xs" />;
}

type Props = { selection: RatioSelection };

function JudgedShare({ definition, selection }: Props & { definition: SavedDefinition }) {
  const t = useMessages(ratioMessages);
  const { percent } = useFormat();
  // By bundle, since the lines may also hold prompts that it does not apply to.
  const { data } = useRead('GET /ratios', selection, { everyMs: refreshOf(selection), keepPrevious: true });
  const bundles = data?.items.filter(({ prompt }) => appliesTo(definition, prompt)) ?? [];
  const turns = sum(bundles.map((figures) => figures.turns));
  const seen = sum(bundles.map((figures) => ratioIn(figures, definition.id).total));
  return turns > 0 && <p className="text-faint text-xs">{t.judgeSaw(percent(seen / turns), seen, turns)}</p>;
}

/** How much of the traffic an own ratio's figures stand for, when that is not all of it. */
export function OwnRatioNote({ id, selection }: Props & { id: string }) {
  const definition = useDefinitions()?.find((one) => one.id === id);
  if (definition?.counting) return <CountingNote {...definition.counting} />;
  return definition?.judge && <JudgedShare definition={definition} selection={selection} />;
}
