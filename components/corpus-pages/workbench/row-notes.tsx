import { Check, Undo2 } from 'lucide-react';
import { useState } from 'react';
import { useList, useWrite } from '@/components/api';
import { CellChanges, CHANGE_TONES } from '@/components/corpora/change-list';
import { corpusMessages } from '@/components/corpora/messages';
import { useMessages } from '@/components/i18n';
import { Button, cn, IconButton, Loaded, LoadMore, RelativeTime, Textarea, Timeline } from '@/components/ui';
import { kindOfChange } from '@/lib/domain/corpus/diff';
import { workbenchMessages } from './messages';

type Props = { id: string; row: string };

export function RowComments({ id, row }: Props) {
  const t = useMessages(workbenchMessages);
  const [text, setText] = useState('');
  const comments = useList('GET /corpora/{id}/comments', { id, row, limit: 1000 });
  const add = useWrite('POST /corpora/{id}/comments', { onSuccess: () => setText('') });
  const resolve = useWrite('PATCH /corpora/{id}/comments/{comment}');
  return (
    <section className="flex flex-col gap-2">
      <h3 className="font-medium">{t.comments}</h3>
      {comments.items?.toReversed().map(({ id: comment, author, text, createdAt, resolvedAt }) => (
        <div key={comment} className={cn('rounded-lg border py-1.5 pr-1.5 pl-3', resolvedAt && 'text-faint')}>
          <div className="flex items-center gap-2 text-xs">
            <span className="truncate font-medium">{author}</span>
            <RelativeTime at={createdAt} className="mr-auto text-faint" />
            <IconButton
              size="sm"
              permission="release:comment"
              icon={resolvedAt ? Undo2 : Check}
              label={resolvedAt ? t.reopen : t.resolve}
              onClick={() => resolve.mutate({ id, comment, resolved: !resolvedAt })}
            />
          </div>
          <p className="wrap-anywhere whitespace-pre-wrap">{text}</p>
        </div>
      ))}
      <Textarea
        rows={1}
        aria-label={t.comments}
        placeholder={t.writeComment}
        maxLength={4000}
        value={text}
        onValue={setText}
      />
      {text.trim() && (
        <Button
          size="sm"
          className="self-end"
          permission="release:comment"
          loading={add.isPending}
          onClick={() => add.mutate({ id, row, text })}
        >
          {t.comment}
        </Button>
      )}
    </section>
  );
}

export function RowHistory({ id, row }: Props) {
  const t = useMessages(workbenchMessages);
  const words = useMessages(corpusMessages);
  const history = useList('GET /corpora/{id}/rows/{row}/history', { id, row, limit: 10 });
  return (
    <section className="flex flex-col gap-2">
      <h3 className="font-medium">{t.rowHistory}</h3>
      <Loaded query={history}>
        {() => (
          <Timeline
            items={(history.items ?? []).map((change) => ({
              key: change.revision,
              tone: CHANGE_TONES[kindOfChange(change)],
              title: `${change.author} · ${words[kindOfChange(change)]}`,
              aside: <RelativeTime at={change.createdAt} />,
              detail: change.before && change.after && <CellChanges before={change.before} after={change.after} />,
            }))}
          />
        )}
      </Loaded>
      <LoadMore list={history} size="sm" />
    </section>
  );
}
