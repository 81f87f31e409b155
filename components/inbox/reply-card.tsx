import { type Output, useStored, useWrite } from '../api';
import { useFormat, useMessages } from '../i18n';
import { Bubble, Button, Callout, Card, CopyButton, FormField, Textarea, toast } from '../ui';
import { inboxMessages, stateNames } from './messages';
import { CustomerQuestion, type HeldReplyOutput, InboxCardFooter } from './parts';
import { useSeen } from './steady';

/** Decides a held reply, and gives each deciding button its state. */
function useDecision(
  { id }: HeldReplyOutput,
  onSuccess?: (decided: Output<'POST /inbox/replies/{id}/decision'>) => void,
) {
  const decide = useWrite('POST /inbox/replies/{id}/decision', { onSuccess });
  const seen = useSeen(id);
  const button = (decision: 'send' | 'discard', reply?: string) => ({
    permission: 'action:confirm' as const,
    disabled: decide.isPending || !seen || reply?.trim() === '',
    loading: decide.isPending && decide.variables.decision === decision,
    onClick: () => decide.mutate({ id, decision, reply }),
  });
  return { button, sent: decide.variables?.reply };
}

/** A reply that one webhook accepted and another did not. It can be neither rewritten nor taken back. */
export function PartlySentCard({ held }: { held: HeldReplyOutput }) {
  const t = useMessages(inboxMessages);
  const webhooks = useFormat().list(held.unreached);
  const { button } = useDecision(held);
  return (
    <Card flush>
      <div className="flex flex-col gap-3 p-4">
        <CustomerQuestion of={held} />
        <Bubble from="bot">{held.reply}</Bubble>
        <Callout tone="warn" title={t.partlySent(webhooks)}>
          {t.partlySentHint}
        </Callout>
      </div>
      <InboxCardFooter of={held}>
        <Button {...button('discard')}>{t.leave}</Button>
        <Button variant="primary" {...button('send')}>
          {t.sendAgain}
        </Button>
      </InboxCardFooter>
    </Card>
  );
}

export function ReplyCard({ held, deliverable }: { held: HeldReplyOutput; deliverable: boolean }) {
  const t = useMessages(inboxMessages);
  const states = useMessages(stateNames);
  const rewrite = useStored<string>('reply-rewrite', held.id);
  const { button, sent } = useDecision(held, ({ state }) => {
    rewrite.set(undefined);
    toast.success(states[state]);
  });
  // What was sent stays in the box until the card has gone.
  const reply = rewrite.value ?? sent ?? held.reply;
  return (
    <Card flush>
      <div className="flex flex-col gap-3 p-4">
        <CustomerQuestion of={held} />
        <FormField label={t.heldReply} hint={<span className="wrap-anywhere text-warn">{held.reason}</span>}>
          <Textarea rows={2} value={reply} onValue={rewrite.set} />
        </FormField>
      </div>
      <InboxCardFooter of={held}>
        {!deliverable && <CopyButton text={reply} />}
        <Button {...button('discard')}>{t.discard}</Button>
        <Button variant="primary" {...button('send', reply)}>
          {deliverable ? t.send : t.markSent}
        </Button>
      </InboxCardFooter>
    </Card>
  );
}
