import type { ReactNode } from 'react';
import { useWrite } from '@/components/api';
import { useMessages } from '@/components/i18n';
import { Button, Callout, Code, CodeBlock, RelativeTime, Select, Steps, useLock } from '@/components/ui';
import { wechatMessages } from './messages';
import type { ChannelOutput } from './state-badge';

const LOCAL = /^(localhost$|\[::1\]$|(127|10|192\.168|172\.(1[6-9]|2\d|3[01]))(\.\d+)+$)/;

const stack = (hint: string, content?: ReactNode) => (
  <div className="mb-2 flex flex-col items-start gap-2 text-ink">
    <p className="text-muted">{hint}</p>
    {content}
  </div>
);

export function ChannelSetupSteps({ channel }: { channel: ChannelOutput }) {
  const t = useMessages(wechatMessages);
  const lock = useLock('connection:manage');
  const { id, account, callbackUrl, calledAt } = channel;
  const check = useWrite('POST /channels/{id}/check');
  const change = useWrite('PATCH /channels/{id}');
  const accounts = check.data?.accounts ?? [];
  const isAllowed = check.data?.ok ?? !!channel.syncedAt;

  const callback = (
    <>
      <CodeBlock code={callbackUrl} wrap className="w-full" />
      {!calledAt && LOCAL.test(new URL(callbackUrl).hostname) && (
        <Callout tone="warn" className="w-full">
          {t.local}
        </Callout>
      )}
      {calledAt && (
        <p className="text-muted text-xs">
          {t.lastCall} <RelativeTime at={calledAt} />
        </p>
      )}
    </>
  );
  const allow = (
    <>
      <Button permission="connection:manage" loading={check.isPending} onClick={() => check.mutate({ id })}>
        {t.check}
      </Button>
      {check.data && (
        <Callout tone={check.data.ok ? 'ok' : 'danger'} className="w-full">
          {check.data.error ?? (accounts.length ? t.connected : t.noAccounts)}
        </Callout>
      )}
    </>
  );
  const choice =
    accounts.length && !lock ? (
      <Select
        label={t.stepAccount}
        placeholder={t.stepAccount}
        value={account ?? ''}
        onValue={(chosen) => change.mutate({ id, account: chosen })}
        options={accounts.map(({ id: value, name }) => ({ value, label: name, hint: value }))}
      />
    ) : (
      account && <Code>{account}</Code>
    );

  const steps = [
    { label: t.stepCallback, isDone: !!calledAt, detail: stack(t.stepCallbackHint, callback) },
    { label: t.stepAllow, isDone: isAllowed, detail: stack(t.stepAllowHint, allow) },
    { label: t.stepAccount, isDone: !!account, detail: stack(t.stepAccountHint, choice) },
    { label: t.stepTry, isDone: channel.received > 0, detail: stack(t.stepTryHint) },
  ];
  const current = steps.find(({ isDone }) => !isDone);
  return (
    <Steps
      vertical
      className="max-w-3xl"
      steps={steps.map((step) => ({ ...step, state: step.isDone ? 'done' : step === current ? 'current' : 'todo' }))}
    />
  );
}
