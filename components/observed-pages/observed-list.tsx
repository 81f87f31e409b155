import Link from 'next/link';
import { FRESH, type Item, useList, useRead } from '../api';
import { useMessages } from '../i18n';
import { promptHref, usePromptName } from '../observed/prompt-name';
import { useFigureColumns } from '../ratios/columns';
import { metricOf } from '../ratios/metrics';
import { Badge, DataTable, Section } from '../ui';
import { observedMessages } from './messages';

const PAGE = 25;
const SHOWN = ['error', 'emoji', 'repeat', 'latency'] as const;

export const useObservedCount = () => useRead('GET /observed-prompts', { limit: 1 }, FRESH).data?.total ?? 0;

function Identity({ id, opening, model, adoptedAs }: Item<'GET /observed-prompts'>) {
  const t = useMessages(observedMessages);
  const name = usePromptName()(id);
  return (
    <>
      <span className="block truncate font-medium">{opening ?? name}</span>
      <span className="flex items-center gap-2 text-faint text-xs">
        <span className="truncate">{[opening && name, model].filter(Boolean).join(' · ')}</span>
        {adoptedAs && <Badge tone="ok">{t.adoptedAs(adoptedAs)}</Badge>}
      </span>
    </>
  );
}

/** An app's own prompts, the busiest first, or nothing if there are none. With `most`, a link leads to the rest. */
export function ObservedList({ most }: { most?: number }) {
  const t = useMessages(observedMessages);
  const list = useList('GET /observed-prompts', { limit: most ?? PAGE }, FRESH);
  const figures = useFigureColumns()(SHOWN.map(metricOf));
  const total = list.data?.pages[0]?.total ?? 0;
  if (!total) return null;
  const all = most && total > most && (
    <Link href="/prompts" className="link">
      {t.seeAll(total)}
    </Link>
  );
  return (
    <Section title={t.ownPrompts} description={t.ownPromptsHint} actions={all}>
      <DataTable
        label={t.ownPrompts}
        {...(most ? { rows: list.items } : { query: list })}
        href={({ id }) => promptHref(id)}
        columns={[
          { header: t.systemPrompt, cell: (group) => <Identity {...group} />, className: 'w-full max-w-0' },
          ...figures.map((column, at) => ({
            ...column,
            from: ([undefined, 'sm', 'md'] as const)[at] ?? (at ? ('lg' as const) : undefined),
          })),
        ]}
      />
    </Section>
  );
}
