import { FlaskConical } from 'lucide-react';
import { useWrite } from '../api';
import { useFormat, useMessages } from '../i18n';
import { Button, Callout, cn, ProblemNote, Waiting } from '../ui';
import { ExchangeView, VerdictView } from './exchange-view';
import { judgeMessages } from './messages';

/** Each try costs calls to a model, so it waits to be asked. */
export function JudgePreview({ sentence, prompts }: { sentence: string; prompts?: string[] }) {
  const t = useMessages(judgeMessages);
  const format = useFormat();
  const preview = useWrite('POST /judge/previews', { quiet: true, refresh: false });
  const input = { judge: sentence.trim(), prompts: prompts?.length ? prompts : undefined };
  const items = preview.data?.items;
  const isOutdated = !!items && JSON.stringify(preview.variables) !== JSON.stringify(input);
  const judged = items?.filter((item) => item.judged !== null) ?? [];
  const models = format.list([...new Set(items?.map(({ model }) => model))]);
  return (
    <div className="flex flex-col gap-3">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <Button
          icon={FlaskConical}
          permission="release:run"
          disabled={!input.judge}
          loading={preview.isPending}
          onClick={() => preview.mutate(input)}
        >
          {isOutdated ? t.tryAgain : t.tryIt}
        </Button>
        <p className="text-faint text-xs">{isOutdated ? t.outdated : t.tryHint}</p>
      </div>
      {preview.isPending && <Waiting>{t.trying}</Waiting>}
      <ProblemNote error={preview.error} />
      {items?.length === 0 && <Callout>{t.nothingToTry}</Callout>}
      {!!items?.length && (
        <div className={cn('flex flex-col gap-2', isOutdated && 'opacity-50')}>
          {judged.length ? (
            <p className="font-medium">{t.tried(judged.filter((item) => item.judged).length, judged.length, models)}</p>
          ) : (
            <Callout tone="warn" title={t.failing(models)}>
              {t.unreadable}
            </Callout>
          )}
          <ul className="divide-y rounded-lg border">
            {items.map((item) => (
              <li key={item.requestId} className="flex flex-col gap-2 p-3">
                <VerdictView {...item} />
                <ExchangeView turn={item} compact />
              </li>
            ))}
          </ul>
        </div>
      )}
    </div>
  );
}
