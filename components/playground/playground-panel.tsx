import { useState } from 'react';
import { useMessages } from '@/components/i18n';
import type { PromptCheckOutput } from '@/components/prompts/draft';
import { Callout, Segmented } from '@/components/ui';
import { Composer, ExchangeList } from './conversation';
import { playgroundMessages } from './messages';
import { RenderPreview } from './preview';
import { useChat, useChatInputs } from './use-chat';
import { useCorpusDrafts } from './use-corpus-drafts';
import { variableValues } from './values';
import { VariableFields } from './variable-fields';

/** Beside the editor: chat with the draft, or watch what the model would get as it changes. */
export function PlaygroundPanel({
  prompt,
  source,
  check,
}: {
  prompt: string;
  source: string;
  check: PromptCheckOutput;
}) {
  const { variables } = check;
  const t = useMessages(playgroundMessages);
  const [view, setView] = useState<'chat' | 'preview'>('chat');
  const name = `editor ${prompt}`;
  const { typed, setTyped, text, setText } = useChatInputs(name);
  const { corpora, leftOut } = useCorpusDrafts(check.corpora);
  const draft = { of: { source, corpora }, ...variableValues(variables, typed) };
  const chat = useChat(name, { draft });
  return (
    <section
      aria-label={t.tryIt}
      className="flex h-[calc(100dvh-17rem)] min-h-[28rem] min-w-0 flex-col rounded-lg border lg:sticky lg:top-2"
    >
      <div className="border-b p-3">
        <Segmented
          label={t.tryIt}
          value={view}
          onValue={setView}
          options={[
            { value: 'chat', label: t.tryIt },
            { value: 'preview', label: t.preview },
          ]}
        />
      </div>
      <div className="grid max-h-44 shrink-0 grid-cols-2 gap-3 overflow-y-auto border-b bg-subtle p-3 empty:hidden">
        <VariableFields variables={variables} typed={typed} onTyped={setTyped} />
      </div>
      {leftOut.length > 0 && (
        <Callout tone="warn" className="mx-3 mt-3">
          {t.leftOut(leftOut)}
        </Callout>
      )}
      {view === 'chat' ? (
        <ExchangeList chat={chat} />
      ) : (
        <RenderPreview
          request={{ ...draft, conversation: chat.id, messages: chat.upcoming('draft', text, t.sampleQuestion) }}
        />
      )}
      <Composer chat={chat} text={text} onText={setText} onSend={() => setView('chat')} />
    </section>
  );
}
