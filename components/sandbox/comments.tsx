import { useList, useMay, useMe, useStored, useWrite } from '../api';
import { useFormat, useMessages } from '../i18n';
import type { ReleaseProps } from '../releases/types';
import { Badge, Button, Card, LoadMore, PersonView, Textarea } from '../ui';
import { sandboxMessages } from './messages';

function Composer({ release: { id } }: ReleaseProps) {
  const t = useMessages(sandboxMessages);
  const { value: text = '', set: setText } = useStored<string>('release-comment', id);
  const post = useWrite('POST /releases/{id}/comments', { onSuccess: () => setText(undefined) });
  const button = (asksChanges: boolean) => ({
    size: 'sm' as const,
    disabled: !text.trim() || post.isPending,
    onClick: () => post.mutate({ id, text, asksChanges }),
  });
  return (
    <div className="flex flex-col gap-2">
      <Textarea rows={2} maxLength={2000} aria-label={t.write} placeholder={t.write} value={text} onValue={setText} />
      <div className="flex justify-end gap-2">
        <Button {...button(true)} tooltip={t.askHint}>
          {t.askChanges}
        </Button>
        <Button {...button(false)}>{t.comment}</Button>
      </div>
    </div>
  );
}

export function CommentList({ release, readOnly }: ReleaseProps & { readOnly?: boolean }) {
  const [t, format, me] = [useMessages(sandboxMessages), useFormat(), useMe()];
  const { id, state } = release;
  const writable = useMay('release:comment') && state === 'review' && !readOnly;
  const isAdmin = useMay('policy:manage');
  const comments = useList('GET /releases/{id}/comments', { id }, { everyMs: state === 'review' && 5000 });
  const settle = useWrite('POST /releases/{id}/comments/{comment}/settle');
  if (!writable && !comments.items?.length) return null;
  return (
    <Card title={t.discussion}>
      {comments.items?.map(({ id: comment, author, text, at, asksChanges, open }) => (
        <div key={comment} className="break-inside-avoid">
          <div className="flex flex-wrap items-center gap-2">
            <PersonView name={author.name} detail={format.dateTime(at)} />
            {asksChanges && (
              <Badge tone={open ? 'warn' : 'neutral'} className="ml-auto">
                {open ? t.asked : t.settled}
              </Badge>
            )}
            {open && writable && (isAdmin || author.id === me.id) && (
              <Button size="sm" loading={settle.isPending} onClick={() => settle.mutate({ id, comment })}>
                {t.takeBack}
              </Button>
            )}
          </div>
          <p className="wrap-anywhere mt-1 ml-9.5 whitespace-pre-wrap">{text}</p>
        </div>
      ))}
      <LoadMore list={comments} size="sm" />
      {writable && <Composer release={release} />}
    </Card>
  );
}
