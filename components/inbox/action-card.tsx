import { type ComponentProps, useState } from 'react';
import { type Input, useWrite } from '../api';
import { useMessages } from '../i18n';
import { Button, Card, Confirm, toast } from '../ui';
import { ActionDetails } from './action-details';
import { inboxMessages, stateNames } from './messages';
import { type ActionOutput, CustomerQuestion, InboxCardFooter, InboxStateBadge } from './parts';
import { useSeen } from './steady';

type Decision = Input<'POST /actions/{id}/decision'>['decision'];

function Decisions({ action: { id, title, state, tries } }: { action: ActionOutput }) {
  const t = useMessages(inboxMessages);
  const states = useMessages(stateNames);
  const [asking, setAsking] = useState(false);
  const seen = useSeen(`${state} ${tries}`);
  const decide = useWrite('POST /actions/{id}/decision', {
    onSuccess: (after) =>
      toast[after.state === 'failed' || after.state === 'unknown' ? 'error' : 'success'](
        `${title} · ${states[after.state]}`,
      ),
  });
  const send = (decision: Decision) => decide.mutate({ id, decision, tries });
  const button = (decision: Decision, label: string, props?: ComponentProps<typeof Button>) => (
    <Button
      permission="action:confirm"
      disabled={decide.isPending || !seen}
      loading={decide.isPending && decide.variables.decision === decision}
      onClick={() => send(decision)}
      {...props}
    >
      {label}
    </Button>
  );
  if (state === 'waiting')
    return (
      <>
        {button('reject', t.reject)}
        {button('confirm', t.confirm, { variant: 'primary' })}
      </>
    );
  if (state !== 'failed' && state !== 'unknown') return null;
  return (
    <>
      {button('dismiss', t.dismiss, { variant: 'ghost' })}
      {button('happened', state === 'unknown' ? t.happened : t.byHand)}
      {button('retry', t.retry, state === 'unknown' ? { onClick: () => setAsking(true) } : { variant: 'primary' })}
      {asking && (
        <Confirm
          danger
          title={t.retryTitle}
          description={t.retryHint}
          action={t.retry}
          onClose={() => setAsking(false)}
          onConfirm={() => {
            setAsking(false);
            send('retry');
          }}
        />
      )}
    </>
  );
}

export function ActionCard({ action }: { action: ActionOutput }) {
  const t = useMessages(inboxMessages);
  return (
    <Card
      flush
      title={
        <>
          <span className="wrap-anywhere">{action.title}</span>
          <InboxStateBadge state={action.state} />
        </>
      }
      description={action.description && <span className="line-clamp-2">{action.description}</span>}
    >
      <div className="grid gap-4 p-4 md:grid-cols-2">
        <div className="min-w-0 md:order-2">
          <CustomerQuestion of={action} />
        </div>
        <div className="flex min-w-0 flex-col gap-4">
          <ActionDetails action={action} />
          {action.state === 'unknown' && <p className="text-warn">{t.unknownHint}</p>}
        </div>
      </div>
      <InboxCardFooter of={action}>
        <Decisions action={action} />
      </InboxCardFooter>
    </Card>
  );
}
