import { Sparkles } from 'lucide-react';
import { useState } from 'react';
import { useRead, useWrite } from '@/components/api';
import { useFormat, useMessages } from '@/components/i18n';
import type { PromptOutput } from '@/components/prompts/draft';
import { Button, Callout, Card, EmptyState, Loaded, Progress, Section, Select } from '@/components/ui';
import { readDocument } from '@/lib/domain/prompt/edit';
import { FinalistList } from './finalists';
import { variantMessages } from './messages';
import { NewSearch } from './new-search';

function SearchResult({ id }: { id: string }) {
  const t = useMessages(variantMessages);
  const query = useRead('GET /variants/{id}', { id }, { everyMs: (search) => search?.state === 'running' && 1000 });
  const cancel = useWrite('POST /variants/{id}/cancel');
  return (
    <Loaded query={query}>
      {(search) => {
        if (search.state === 'cancelled') return <Callout>{t.cancelled}</Callout>;
        const model = readDocument(search.source)?.model as { use: string } | undefined;
        return (
          <>
            {model?.use.startsWith('practice/') && <Callout tone="warn">{t.practice}</Callout>}
            {search.result ? (
              <FinalistList search={search} result={search.result} />
            ) : (
              <Card
                title={<span className="font-normal tabular-nums">{t.running(search.done, search.total)}</span>}
                actions={
                  <Button
                    size="sm"
                    permission="prompt:write"
                    loading={cancel.isPending}
                    onClick={() => cancel.mutate({ id })}
                  >
                    {t.cancel}
                  </Button>
                }
              >
                <Progress label={t.tab} value={search.done / search.total} />
              </Card>
            )}
          </>
        );
      }}
    </Loaded>
  );
}

export function VariantsTab({ saved }: { saved: PromptOutput }) {
  const [t, format] = [useMessages(variantMessages), useFormat()];
  const searches = useRead('GET /prompts/{id}/variants', { id: saved.id, limit: 20 });
  const [chosen, setChosen] = useState<string>();
  const [asking, setAsking] = useState(false);
  function ask() {
    setChosen(undefined);
    setAsking(true);
  }
  const make = (
    <Button icon={Sparkles} permission="prompt:write" onClick={ask}>
      {t.make}
    </Button>
  );
  return (
    <>
      <Loaded query={searches}>
        {({ items }) => {
          const shown = items.find(({ id }) => id === chosen) ?? items[0];
          if (!shown) {
            return <EmptyState icon={Sparkles} title={t.emptyTitle} actions={make} description={t.emptyHint} />;
          }
          const options = items.map(({ id, startedAt, goal }) => ({
            value: id,
            label: format.dateTime(startedAt),
            hint: goal,
          }));
          const actions = (
            <>
              {items.length > 1 && <Select label={t.earlier} value={shown.id} onValue={setChosen} options={options} />}
              {make}
            </>
          );
          return (
            <Section title={<span className="wrap-anywhere">{shown.goal}</span>} actions={actions}>
              <SearchResult key={shown.id} id={shown.id} />
            </Section>
          );
        }}
      </Loaded>
      {asking && <NewSearch saved={saved} onClose={() => setAsking(false)} />}
    </>
  );
}
