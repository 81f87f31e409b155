import { type ReactNode, useMemo } from 'react';
import { useRead } from '../api';
import { useFormat, useMessages } from '../i18n';
import { JudgePreview } from '../judge/judge-preview';
import { Callout, Card, cn, Loaded, ProblemNote, useLock } from '../ui';
import { useDebounced } from '../ui/use-debounced';
import type { Counted } from './draft';
import { finderOf, Matches } from './matches';
import { previewMessages } from './messages';

/** In place of what quotes customers, for a reader who may not see that. */
export function ForReadersOfTurns({ children }: { children: ReactNode }) {
  const t = useMessages(previewMessages);
  const lock = useLock('conversation:read');
  return lock ? <p className="text-muted">{`${t.locked} ${lock}`}</p> : children;
}

type Props = { counted: Counted; prompts?: string[]; besideDraft?: boolean };

/** How many of the latest turns a definition counts, and which. */
export function Preview({ counted, prompts, besideDraft }: Props) {
  const t = useMessages(previewMessages);
  const { percent, dateMinute } = useFormat();
  const typed = JSON.stringify({ ...counted, prompts });
  const settled = useDebounced(typed, 400);
  const asked: Counted = useMemo(() => JSON.parse(settled), [settled]);
  const find = useMemo(() => finderOf(asked), [asked]);
  const query = useRead('POST /ratio-previews', asked, { keepPrevious: true });
  const isStale = typed !== settled || query.isPlaceholderData;
  if (query.error) return <ProblemNote error={query.error} />;
  return (
    <Loaded query={query}>
      {({ turns, since, ratio: { count, total, countBeforeGuards }, items, error }) => {
        if (!since) return <p className="text-muted">{t.noTurns}</p>;
        const ofSome = asked.words && asked.in !== 'question' ? t.ofReplies : t.ofTurns;
        const notes = [
          countBeforeGuards !== count && t.moreBeforeGuards(countBeforeGuards),
          t.since(dateMinute(since)),
        ];
        return (
          <div aria-busy={isStale} className={cn('flex flex-col gap-3 transition-opacity', isStale && 'opacity-60')}>
            <div role="status">
              <p className="flex flex-wrap items-baseline justify-between gap-x-3 font-semibold text-base tabular-nums">
                <span>{asked.score ? t.scored(total, turns) : ofSome(count, total)}</span>
                {total > 0 && <span>{asked.score ? t.mean(percent(count / total)) : percent(count / total)}</span>}
              </p>
              <p className="text-faint text-xs">{notes.filter(Boolean).join(' · ')}</p>
            </div>
            {error && (
              <Callout tone="warn" title={t.cannotBeWorkedOut}>
                {error}
              </Callout>
            )}
            <Matches items={items} find={find} besideDraft={besideDraft} />
          </div>
        );
      }}
    </Loaded>
  );
}

/** `sentence` is that of a judged ratio, which is tried on a model instead. */
type CardProps = Partial<Props> & { sentence?: string; className?: string };

export function PreviewCard({ counted, sentence, prompts, className }: CardProps) {
  const t = useMessages(previewMessages);
  return (
    <Card title={t.preview} className={cn('overflow-y-auto lg:max-h-[calc(100dvh-2rem)]', className)}>
      <ForReadersOfTurns>
        {sentence !== undefined ? (
          <JudgePreview sentence={sentence} prompts={prompts} />
        ) : counted ? (
          <Preview key={Object.keys(counted)[0]} counted={counted} prompts={prompts} besideDraft />
        ) : (
          <p className="text-muted">{t.fillIn}</p>
        )}
      </ForReadersOfTurns>
    </Card>
  );
}
