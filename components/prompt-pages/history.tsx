import { History } from 'lucide-react';
import { useState } from 'react';
import { useList, useUrlState, useWrite } from '@/components/api';
import { useMessages } from '@/components/i18n';
import type { PromptOutput } from '@/components/prompts/draft';
import { promptMessages } from '@/components/prompts/messages';
import { RevisionDiff } from '@/components/prompts/prompt-diff';
import { ServingBadges } from '@/components/prompts/serving';
import { Badge, Button, Card, Confirm, cn, LoadMore, RelativeTime, Select, toast } from '@/components/ui';

export function PromptHistory({ saved }: { saved: PromptOutput }) {
  const t = useMessages(promptMessages);
  const { id } = saved;
  const list = useList('GET /prompts/{id}/revisions', { id });
  const [view, setView] = useUrlState({ revision: '', from: '' });
  const [isRestoring, setRestoring] = useState(false);
  const to = Number(view.revision) || saved.revision;
  const from = view.from ? Number(view.from) : to - 1;
  const restore = useWrite('POST /prompts/{id}/restore', {
    quiet: true,
    onSuccess({ revision }) {
      toast.success(t.savedAs(revision));
      setRestoring(false);
      setView({ revision: '', from: '' });
    },
  });
  const others = [...new Set([...(list.items ?? []).map(({ number }) => number), from, 0])].filter(
    (number) => number !== to,
  );

  return (
    <div className="grid items-start gap-4 md:grid-cols-[18rem_minmax(0,1fr)]">
      <ol className="max-h-60 overflow-y-auto rounded-lg border md:max-h-[70dvh]">
        {list.items?.map(({ number, author, note, restores, createdAt }) => (
          <li key={number} className="not-first:border-t">
            <button
              type="button"
              aria-current={number === to}
              onClick={() => setView({ revision: String(number), from: '' })}
              className={cn(
                'flex w-full flex-col gap-1 px-3.5 py-2.5 text-left -outline-offset-2',
                number === to ? 'bg-hover' : 'hover:bg-subtle',
              )}
            >
              <span className="flex flex-wrap items-center gap-1.5 font-medium">
                {t.revision(number)}
                {number === saved.revision && <Badge>{t.latest}</Badge>}
                <ServingBadges serving={saved.serving.filter(({ revision }) => revision === number)} />
              </span>
              {(note || restores) && <span className="wrap-anywhere">{note || t.restored(Number(restores))}</span>}
              <span className="text-faint text-xs">
                {author} · <RelativeTime at={createdAt} />
              </span>
            </button>
          </li>
        ))}
        {list.hasNextPage && (
          <li className="border-t">
            <LoadMore list={list} className="w-full" />
          </li>
        )}
      </ol>
      <Card
        title={t.revision(to)}
        actions={
          <>
            <span className="text-muted">{t.comparedWith}</span>
            <Select
              label={t.comparedWith}
              value={String(from)}
              onValue={(number) => setView({ from: number })}
              options={others.map((number) => ({
                value: String(number),
                label: number ? t.revision(number) : t.nothingBefore,
              }))}
            />
            {to !== saved.revision && (
              <Button icon={History} permission="prompt:write" onClick={() => setRestoring(true)}>
                {t.restore}
              </Button>
            )}
          </>
        }
      >
        <RevisionDiff id={id} from={from} to={to} />
      </Card>
      {isRestoring && (
        <Confirm
          title={t.restore}
          description={t.restoreHint}
          size="lg"
          action={t.restore}
          write={restore}
          onConfirm={() => restore.mutate({ id, revision: to, base: saved.revision })}
          onClose={() => setRestoring(false)}
        >
          <RevisionDiff id={id} from={saved.revision} to={to} />
        </Confirm>
      )}
    </div>
  );
}
