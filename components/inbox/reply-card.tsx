import { useStored, useWrite } from '../api';
import { useMessages } from '../i18n';
import { Button, Card, CopyButton, FormField, Textarea, toast } from '../ui';
import { inboxMessages, stateNames } from './messages';
import { CustomerQuestion, type HeldReplyOutput, InboxOrigin } from './parts';
import { useSeen } from './steady';

export function ReplyCard({ held, deliverable }: { held: HeldReplyOutput; deliverable: boolean }) {
  const t = useMessages(inboxMessages);
  const states = useMessages(stateNames);
  const rewrite = useStored<string>('reply-rewrite', held.id);
  const decide = useWrite('POST /inbox/replies/{id}/decision', {
    onSuccess: ({ state }) => {
      rewrite.set(undefined);
      toast.success(states[state]);
    },
  });
  // What was sent stays in the box until the card has gone.
  const reply = rewrite.value ?? decide.variables?.reply ?? held.reply;
  const busy = decide.isPending && decide.variables.decision;
  const { id } = held;
  const seen = useSeen(id);
  return (
    <Card flush>
      <div className="flex flex-col gap-3 p-4">
        <CustomerQuestion of={held} />
        <FormField label={t.heldReply} hint={<span className="wrap-anywhere text-warn">{held.reason}</span>}>
          <Textarea rows={2} value={reply} onValue={rewrite.set} />
        </FormField>
      </div>
      <footer className="flex flex-wrap items-center justify-between gap-3 border-t px-4 py-3">
        <InboxOrigin of={held} />
        <div className="ml-auto flex flex-wrap items-center justify-end gap-2">
          {!deliverable && <CopyButton text={reply} />}
          <Button
            permission="action:confirm"
            disabled={Boolean(busy) || !seen}
            loading={busy === 'discard'}
            onClick={() => decide.mutate({ id, decision: 'discard' })}
          >
            {t.discard}
          </Button>
          <Button
            variant="primary"
            permission="action:confirm"
            disabled={Boolean(busy) || !seen || !reply.trim()}
            loading={busy === 'send'}
            onClick={() => decide.mutate({ id, decision: 'send', reply })}
          >
            {deliverable ? t.send : t.markSent}
          </Button>
        </div>
      </footer>
    </Card>
  );
}
