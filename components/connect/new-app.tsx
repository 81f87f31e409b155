import { FileText, KeyRound } from 'lucide-react';
import { useState } from 'react';
import { hrefTo, type Item, useRead, useUrlState, useWrite } from '../api';
import { EnvironmentField } from '../environments/environment-select';
import { environmentName, useLocale, useMessages } from '../i18n';
import { keyMessages } from '../keys/messages';
import { PromptSelect } from '../prompts/prompt-select';
import { Button, Callout, CodeBlock, EmptyCard, FormField, LinkButton, Loaded, Segmented } from '../ui';
import { FirstChart } from './first-chart';
import { FirstRequestStatus, useFirstRequest } from './first-request';
import { connectMessages } from './messages';
import { SNIPPETS, type SnippetLanguage } from './snippets';
import { FieldHint, Walkthrough } from './walkthrough';

type Prompt = Item<'GET /prompts'>;

const LANGUAGES = (Object.keys(SNIPPETS) as SnippetLanguage[]).map((value) => ({ value, label: value }));

function Steps({ prompts, first }: { prompts: Prompt[]; first: Prompt }) {
  const t = useMessages(connectMessages);
  const keys = useMessages(keyMessages);
  const locale = useLocale();
  const [chosen, choose] = useUrlState({ prompt: '', environment: '' });
  const [language, setLanguage] = useState<SnippetLanguage>('curl');
  const prompt = prompts.find(({ id }) => id === chosen.prompt) ?? first;
  const environment = chosen.environment || (prompt.serving[0]?.environment ?? 'staging');
  const live = prompt.serving.find((served) => served.environment === environment && served.state === 'live');
  const sample = useRead('GET /releases/{id}/sample-input', { id: live?.release ?? '' }, { enabled: !!live }).data;
  const input = sample && Object.keys(sample.input).length > 0 ? sample.input : undefined;
  const request = useFirstRequest({ prompt: prompt.id, environment });
  const create = useWrite('POST /keys');
  const created = create.data?.environment === environment ? create.data : undefined;
  const call = {
    baseUrl: `${location.origin}/v1`,
    key: created?.key ?? 'YOUR_KEY',
    prompt: prompt.id,
    question: t.question,
    input,
  };

  const choice = (
    <>
      <div className="grid gap-3 text-ink sm:grid-cols-2">
        <FormField label={t.prompt}>
          <PromptSelect value={prompt.id} onValue={(id) => choose({ prompt: id })} />
        </FormField>
        <EnvironmentField value={environment} onValue={(id) => choose({ environment: id })} />
      </div>
      {!live && (
        <Callout tone="warn" link={{ href: hrefTo('/prompts', prompt.id), label: t.openPrompt }}>
          {t.notLive(environmentName(environment, locale))}
        </Callout>
      )}
    </>
  );
  const key = created ? (
    <CodeBlock title={keys.shownOnce} code={created.key} wrap />
  ) : (
    <div className="flex flex-wrap items-center gap-3">
      <Button
        variant="primary"
        icon={KeyRound}
        permission="key:manage"
        loading={create.isPending}
        onClick={() =>
          create.mutate({
            name: [...prompt.id].slice(0, 50).join(''),
            scope: 'runtime',
            environment,
          })
        }
      >
        {keys.create}
      </Button>
      {t.makeKeyHint}
    </div>
  );
  const snippet = (
    <>
      <Segmented label={t.send} value={language} onValue={setLanguage} options={LANGUAGES} />
      <CodeBlock code={SNIPPETS[language](call)} />
      {input && <p>{t.madeUp}</p>}
      {!!sample?.faults.length && (
        <Callout tone="warn" title={t.fillIn}>
          {sample.faults.map((fault) => (
            <p key={fault}>{fault}</p>
          ))}
        </Callout>
      )}
    </>
  );
  const { turn, latest } = request;
  return (
    <Walkthrough
      steps={[
        { label: t.choose, state: live ? 'done' : 'current', detail: choice },
        { label: t.makeKey, state: created ? 'done' : live ? 'current' : 'todo', detail: key },
        { label: t.send, state: turn ? 'done' : created && live ? 'current' : 'todo', detail: snippet },
        {
          label: t.watch,
          state: turn ? (turn.error ? 'failed' : 'done') : 'todo',
          detail: <FirstRequestStatus {...request} />,
        },
      ]}
      aside={
        <>
          <FieldHint field="user" header="X-User-ID">
            {t.userHint}
          </FieldHint>
          <FieldHint field="reins.conversation" header="X-Conversation-ID">
            {t.conversationHint}
          </FieldHint>
        </>
      }
    >
      {latest && <FirstChart turn={latest} />}
    </Walkthrough>
  );
}

/** For an app that is still to be written: it names a released prompt as its model. */
export function NewApp() {
  const t = useMessages(connectMessages);
  const prompts = useRead('GET /prompts', { limit: 1000 });
  return (
    <Loaded query={prompts}>
      {({ items }) => {
        const first = items.find(({ serving }) => serving.length > 0) ?? items[0];
        if (first) return <Steps prompts={items} first={first} />;
        return (
          <EmptyCard
            icon={FileText}
            title={t.noPrompt}
            actions={
              <LinkButton variant="primary" href="/prompts">
                {t.toPrompts}
              </LinkButton>
            }
            description={t.noPromptHint}
          />
        );
      }}
    </Loaded>
  );
}
