import { useRead } from '@/components/api';
import { useMessages } from '@/components/i18n';
import { type PromptOutput, useCheck, usePromptDraft } from '@/components/prompts/draft';
import { promptMessages } from '@/components/prompts/messages';
import { ServingBadges, useServingEnvironment } from '@/components/prompts/serving';
import { Badge, Callout, Card, FormField, Select } from '@/components/ui';
import { Composer, ExchangeList } from './conversation';
import { playgroundMessages } from './messages';
import { useChat, useChatInputs } from './use-chat';
import { useCorpusDrafts } from './use-corpus-drafts';
import { variableKey, variableValues } from './values';
import { VariableFields } from './variable-fields';

/** The variables of both sides: the live version may read one that the draft has dropped. */
function useVariables(id: string, source: string, liveRevision: number | undefined) {
  const live = useRead(
    'GET /prompts/{id}/revisions/{number}',
    { id, number: liveRevision ?? 1 },
    { enabled: Boolean(liveRevision) },
  );
  const both = [...useCheck(source).variables, ...useCheck(live.data?.source ?? source).variables];
  return both.filter(
    (variable, index) => both.findIndex((each) => variableKey(each) === variableKey(variable)) === index,
  );
}

export function SideBySide({ saved }: { saved: PromptOutput }) {
  const [t, p] = [useMessages(playgroundMessages), useMessages(promptMessages)];
  const { source, isChanged } = usePromptDraft(saved);
  const environment = useServingEnvironment(saved.serving);
  const live = saved.serving.find((served) => served.environment === environment.value && served.state === 'live');
  const variables = useVariables(saved.id, source, live?.revision);
  const name = `playground ${saved.id}`;
  const { typed, setTyped, text, setText } = useChatInputs(name);
  const { corpora, leftOut } = useCorpusDrafts(useCheck(source).corpora);
  const edited = [...(isChanged ? [saved.id] : []), ...Object.keys(corpora)];
  const shared = { ...variableValues(variables, typed), environment: live?.environment };
  const chat = useChat(name, {
    draft: { ...shared, of: { source, corpora } },
    ...(live && { live: { ...shared, of: { bundle: live.bundle } } }),
  });

  return (
    <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,1fr)_17rem]">
      <section className="flex h-[calc(100dvh-15rem)] min-h-72 lg:h-[calc(100dvh-11rem)] min-w-0 flex-col rounded-lg border">
        <header className="grid gap-x-8 gap-y-1.5 border-b px-4 py-3 text-muted sm:grid-cols-2">
          <div className="flex items-center gap-2">
            <Badge tone="warn" dot>
              {t.draft}
            </Badge>
            {edited.length ? t.unsaved(edited) : t.saved}
          </div>
          {live && (
            <div className="flex items-center gap-2">
              <ServingBadges serving={[live]} />
              {p.revision(live.revision)}
            </div>
          )}
        </header>
        {leftOut.length > 0 && (
          <Callout tone="warn" className="mx-3 mt-3">
            {t.leftOut(leftOut)}
          </Callout>
        )}
        <ExchangeList chat={chat} labels={live && { draft: t.draft, live: t.live }} />
        <Composer chat={chat} text={text} onText={setText} />
      </section>
      <Card title={t.variables}>
        <VariableFields variables={variables} typed={typed} onTyped={setTyped} />
        <FormField label={t.emoji}>
          <Select
            value={typed.emoji ?? ''}
            onValue={(emoji) => setTyped({ ...typed, emoji })}
            options={[
              { value: '', label: t.emojiByShare },
              { value: 'true', label: t.emojiAllowed },
              { value: 'false', label: t.emojiPlain },
            ]}
          />
        </FormField>
        {environment.options.length > 1 && (
          <FormField label={t.environment}>
            <Select
              {...environment}
              onValue={(id) => {
                environment.onValue(id);
                chat.startOver();
              }}
            />
          </FormField>
        )}
        {!live && <p className="text-faint text-xs">{t.notLive}</p>}
      </Card>
    </div>
  );
}
