import { useWrite } from '../api';
import { useFormat, useMessages } from '../i18n';
import { Bubble, Button, Callout, Card } from '../ui';
import { inboxMessages } from './messages';
import { CustomerQuestion, type HeldReplyOutput, InboxOrigin } from './parts';
import { useSeen } from './steady';

/** A reply that one webhook accepted and another did not. It can be neither rewritten nor taken back. */
export function PartlySentCard({ held }: { held: HeldReplyOutput }) {
  const t = useMessages(inboxMessages);
  const webhooks = useFormat().list(held.unreached);
  const decide = useWrite('POST /inbox/replies/{id}/decision');
  const busy = decide.isPending && decide.variables.decision;
  const { id } = held;
  const seen = useSeen(id);
  const button = (decision: 'send' | 'discard') => ({
    permission: 'action:confirm' as const,
    disabled: Boolean(busy) || !seen,
    loading: busy === decision,
    onClick: () => decide.mutate({ id, decision }),
  });
  return (
    <Card flush>
      <div className="flex flex-col gap-3 p-4">
        <CustomerQuestion of={held} />
        <Bubble from="bot">{held.reply}</Bubble>
        <Callout tone="warn" title={t.partlySent(webhooks)}>
          {t.partlySentHint}
        </Callout>
      </div>
      <footer className="flex flex-wrap items-center justify-between gap-3 border-t px-4 py-3">
        <InboxOrigin of={held} />
        <div className="ml-auto flex flex-wrap items-center justify-end gap-2">
          <Button {...button('discard')}>{t.leave}</Button>
          <Button variant="primary" {...button('send')}>
            {t.sendAgain}
          </Button>
        </div>
      </footer>
    </Card>
  );
}
