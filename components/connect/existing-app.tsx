import { KeyRound, Plus } from 'lucide-react';
import { useState } from 'react';
import { signaturesNeeded } from '@/lib/domain/release/policy';
import { type Output, useMe, useRead, useUrlState, useWrite } from '../api';
import { EnvironmentField } from '../environments/environment-select';
import { environmentName, useLocale, useMessages } from '../i18n';
import { keyMessages } from '../keys/messages';
import { providerMessages } from '../providers/messages';
import { ProviderForm } from '../providers/provider-form';
import { ProviderSelect } from '../providers/provider-select';
import { Button, Callout, CodeBlock, FormField, Loaded, useLock } from '../ui';
import { FirstCallStatus, useLatestCall } from './first-call';
import { FirstChart } from './first-chart';
import { connectMessages } from './messages';
import { ProviderCheck } from './provider-check';
import { SdkChange } from './sdk-change';
import { FieldHint, Walkthrough } from './walkthrough';

/** The address keeps which key was made and when, so that its calls are still found after Back. Never the key itself. */
const NO_KEY = { keyId: '', since: '' };

function Steps({ providers }: { providers: Output<'GET /providers'> }) {
  const t = useMessages(connectMessages);
  const keys = useMessages(keyMessages);
  const { add } = useMessages(providerMessages);
  const locale = useLocale();
  const isAdmin = useMe().roles.includes('admin');
  const providerLock = useLock('connection:manage');
  const [chosen, choose] = useUrlState({ provider: '', environment: 'production', ...NO_KEY });
  const [form, setForm] = useState<'add' | 'edit'>();
  const [saved, setSaved] = useState<{ id: string; times: number }>();
  const { environment, keyId, since } = chosen;
  const provider = providers.items.find(({ id }) => id === chosen.provider) ?? providers.items[0];
  const environments = useRead('GET /environments', {}).data?.items ?? [];
  const open = environments.filter(({ policy }) => isAdmin || !signaturesNeeded(policy)).map(({ id }) => id);
  const needsAdmin = environments.length > 0 && !open.includes(environment);
  const create = useWrite('POST /keys', {
    onSuccess: (key) => choose({ provider: key.provider ?? '', keyId: key.id, since: key.createdAt }),
  });
  const secret = create.data?.id === keyId ? create.data.key : undefined;
  const call = useLatestCall({
    environment,
    provider: provider?.id,
    key: keyId || undefined,
    from: since || undefined,
  });
  const { turn, answered } = call;
  const hasKey = Boolean(keyId || turn);

  const choice = (
    <>
      <p>{t.providerHint}</p>
      <div className="flex flex-wrap items-end gap-3 text-ink">
        {provider && (
          <FormField label={keys.provider} className="flex-1 basis-40">
            <ProviderSelect value={provider.id} onValue={(id) => choose({ provider: id, ...NO_KEY })} />
          </FormField>
        )}
        <Button
          variant={provider ? 'secondary' : 'primary'}
          icon={Plus}
          permission="connection:manage"
          onClick={() => setForm('add')}
        >
          {add}
        </Button>
        {!provider && <span className="self-center text-muted">{providerLock}</span>}
      </div>
      {saved && saved.id === provider?.id && !answered && (
        <ProviderCheck key={saved.times} id={saved.id} onEdit={() => setForm('edit')} />
      )}
    </>
  );
  const key = (
    <>
      <div className="flex flex-wrap items-end gap-3 text-ink">
        <div className="min-w-0 flex-1 basis-40">
          <EnvironmentField value={environment} onValue={(id) => choose({ environment: id, ...NO_KEY })} />
        </div>
        {!secret && (
          <Button
            variant={hasKey || !provider ? 'secondary' : 'primary'}
            icon={KeyRound}
            permission="key:manage"
            disabled={!provider || needsAdmin}
            loading={create.isPending}
            onClick={() => {
              const name = [...t.keyName(provider?.id ?? '')].slice(0, 50).join('');
              create.mutate({ name, scope: 'runtime', environment, provider: provider?.id });
            }}
          >
            {hasKey ? t.anotherKey : keys.create}
          </Button>
        )}
      </div>
      {needsAdmin && (
        <Callout
          title={t.needsAdmin(environmentName(environment, locale))}
          action={open.slice(0, 1).map((id) => (
            <Button key={id} size="sm" onClick={() => choose({ environment: id, ...NO_KEY })}>
              {t.tryIn(environmentName(id, locale))}
            </Button>
          ))}
        >
          {t.askAdmin}
        </Callout>
      )}
      {secret ? <CodeBlock title={keys.shownOnce} code={secret} wrap /> : keyId && <p>{t.keyMade}</p>}
    </>
  );
  return (
    <>
      <Walkthrough
        steps={[
          { label: t.chooseProvider, state: provider ? 'done' : 'current', detail: choice },
          { label: t.makeKey, state: hasKey ? 'done' : provider ? 'current' : 'todo', detail: key },
          {
            label: t.changeLines,
            state: turn ? 'done' : hasKey ? 'current' : 'todo',
            detail: (
              <SdkChange
                apiKey={secret ?? 'YOUR_KEY'}
                likely={provider?.kind === 'anthropic' ? 'anthropic' : 'openai'}
              />
            ),
          },
          {
            label: t.useApp,
            state: turn ? (turn.error ? 'failed' : 'done') : 'todo',
            detail: provider && <FirstCallStatus {...call} onEditProvider={() => setForm('edit')} />,
          },
        ]}
        aside={
          <>
            <p className="text-muted">{t.optionalFields}</p>
            <FieldHint field="user" header="X-User-ID">
              {t.ownUserHint}
            </FieldHint>
            <FieldHint header="traceparent">{t.traceHint}</FieldHint>
          </>
        }
      >
        {answered && <FirstChart turn={answered} reveal={Boolean(secret)} />}
      </Walkthrough>
      {form && (
        <ProviderForm
          list={providers}
          editing={form === 'edit' ? provider : undefined}
          onSaved={(id) => {
            if (form === 'add') choose({ provider: id, ...NO_KEY });
            setSaved({ id, times: (saved?.times ?? 0) + 1 });
            setForm(undefined);
          }}
          onClose={() => setForm(undefined)}
        />
      )}
    </>
  );
}

/** For an app that calls a model already: its calls pass through, unchanged. */
export function ExistingApp() {
  const providers = useRead('GET /providers', { limit: 1000 });
  return <Loaded query={providers}>{(list) => <Steps providers={list} />}</Loaded>;
}
