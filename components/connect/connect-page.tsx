'use client';

import { FileText, KeyRound } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { hrefTo, type Item, useRead, useUrlState, useWrite } from '../api';
import { EnvironmentField } from '../environments/environment-select';
import { environmentName, useLocale, useMessages } from '../i18n';
import { keyMessages } from '../keys/messages';
import { PromptSelect } from '../prompts/prompt-select';
import { useSlot } from '../slots';
import {
  Button,
  Callout,
  Card,
  Code,
  CodeBlock,
  EmptyCard,
  FormField,
  LinkButton,
  Loaded,
  PageLayout,
  Segmented,
  Steps,
} from '../ui';
import { FirstRequestStatus } from './first-request';
import { connectMessages } from './messages';
import { SNIPPETS, type SnippetLanguage } from './snippets';

type Prompt = Item<'GET /prompts'>;

const LANGUAGES = (Object.keys(SNIPPETS) as SnippetLanguage[]).map((value) => ({ value, label: value }));
const stack = (content: ReactNode) => <div className="mt-2 mb-3 flex flex-col gap-3">{content}</div>;

function Walkthrough({ prompts, first }: { prompts: Prompt[]; first: Prompt }) {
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
  return (
    <Steps
      vertical
      steps={[
        { label: t.choose, state: live ? 'done' : 'current', detail: stack(choice) },
        { label: t.makeKey, state: created ? 'done' : live ? 'current' : 'todo', detail: stack(key) },
        { label: t.send, state: created && live ? 'current' : 'todo', detail: stack(snippet) },
        {
          label: t.watch,
          state: 'todo',
          detail: stack(
            <FirstRequestStatus key={`${environment} ${prompt.id}`} prompt={prompt.id} environment={environment} />,
          ),
        },
      ]}
    />
  );
}

export function ConnectPage() {
  const t = useMessages(connectMessages);
  const locale = useLocale();
  const channels = useSlot('channelLink');
  const prompts = useRead('GET /prompts', { limit: 1000 });
  return (
    <PageLayout
      title={t.connect}
      description={t.intro}
      actions={channels.map(({ href, icon, name }) => (
        <LinkButton key={href} icon={icon} href={href}>
          {name[locale]}
        </LinkButton>
      ))}
    >
      <Loaded query={prompts}>
        {({ items }) => {
          const first = items.find(({ serving }) => serving.length > 0) ?? items[0];
          if (!first) {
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
          }
          return (
            <div className="mt-2 grid grid-cols-1 items-start gap-8 xl:grid-cols-[minmax(0,1fr)_18rem]">
              <Walkthrough prompts={items} first={first} />
              <Card title={t.identify} className="bg-subtle">
                <div>
                  <Code>user</Code> {t.or} <Code>X-User-ID</Code>
                  <p className="mt-1 text-muted">{t.userHint}</p>
                </div>
                <div>
                  <Code>reins.conversation</Code> {t.or} <Code>X-Conversation-ID</Code>
                  <p className="mt-1 text-muted">{t.conversationHint}</p>
                </div>
              </Card>
            </div>
          );
        }}
      </Loaded>
    </PageLayout>
  );
}
