import { useWrite } from '@/components/api';
import { useMessages } from '@/components/i18n';
import { SourceDiff } from '@/components/prompts/prompt-diff';
import { Badge, Button, ProblemNote, Section, SideSheet, toast, WordDiff } from '@/components/ui';
import { variantMessages } from './messages';
import type { FinalistOutput, SearchOutput } from './types';

/** Losses to the left of the line and gains to the right, as shares of each topic's cases. */
function Topics({ topics }: FinalistOutput) {
  const t = useMessages(variantMessages);
  const sorted = topics.toSorted((one, other) => other.better + other.worse - one.better - one.worse);
  return (
    <Section title={t.byTopic} description={topics.every(({ topic }) => !topic) && t.topicHint}>
      <div className="grid grid-cols-[minmax(0,1fr)_1fr_1fr] items-center text-xs tabular-nums">
        {sorted.map(({ topic, cases, better, worse }) => (
          <div key={topic} className="contents">
            <span className="truncate pr-3 text-sm">
              {topic ?? t.noTopic} <span className="text-faint text-xs">{t.ofCases(cases)}</span>
            </span>
            <span className="flex h-7 items-center justify-end gap-1.5 border-line-strong border-r text-danger">
              {worse > 0 && `−${worse}`}
              <span className="h-2.5 rounded-l-sm bg-danger" style={{ width: `${(80 * worse) / cases}%` }} />
            </span>
            <span className="flex h-7 items-center gap-1.5 text-ok">
              <span className="h-2.5 rounded-r-sm bg-ok" style={{ width: `${(80 * better) / cases}%` }} />
              {better > 0 && `+${better}`}
              {!better && !worse && <span className="text-faint">{t.unchanged}</span>}
            </span>
          </div>
        ))}
      </div>
    </Section>
  );
}

export function FinalistSheet({
  search,
  finalist,
  onClose,
}: {
  search: SearchOutput;
  finalist: FinalistOutput;
  onClose(): void;
}) {
  const t = useMessages(variantMessages);
  const { number, traits, source, samples } = finalist;
  const pick = useWrite('POST /variants/{id}/pick', {
    quiet: true,
    onSuccess({ revision }) {
      toast.success(t.picked(revision));
      onClose();
    },
  });
  const footer = (
    <>
      <ProblemNote error={pick.error} className="w-full" />
      <p className="min-w-0 flex-1 basis-40 text-muted text-xs">{t.pickHint}</p>
      <Button
        variant="primary"
        permission="prompt:write"
        loading={pick.isPending}
        onClick={() => pick.mutate({ id: search.id, number })}
      >
        {t.pick}
      </Button>
    </>
  );
  return (
    <SideSheet size="lg" title={t.numbered(number)} description={traits.join(' · ')} footer={footer} onClose={onClose}>
      <Topics {...finalist} />
      <Section title={t.changes}>
        <SourceDiff before={search} after={{ source }} />
      </Section>
      {samples.length > 0 && (
        <Section title={t.replies}>
          {[...samples.entries()].map(([place, { question, before, after, change }]) => (
            <div key={place} className="flex flex-col gap-1.5">
              <p className="wrap-anywhere">
                {question} {change === 'better' && <Badge tone="ok">{t.better}</Badge>}
                {change === 'worse' && <Badge tone="danger">{t.worse}</Badge>}
              </p>
              <WordDiff before={before} after={after} />
            </div>
          ))}
        </Section>
      )}
    </SideSheet>
  );
}
