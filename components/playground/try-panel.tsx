'use client';

import { useState } from 'react';
import { useMessages } from '@/components/i18n';
import { Segmented } from '@/components/ui';
import type { Variable } from '@/lib/domain/prompt/variables';
import { Composer, Exchanges } from './conversation';
import { messages } from './messages';
import { Preview } from './preview';
import { useChat } from './use-chat';
import { type Typed, valuesOf } from './values';
import { VariableFields } from './variable-fields';

/** Beside the editor: chat with the draft, or watch what the model would get as it changes. */
export function TryPanel({ source, variables }: { source: string; variables: Variable[] }) {
  const t = useMessages(messages);
  const [view, setView] = useState<'chat' | 'preview'>('chat');
  const [typed, setTyped] = useState<Typed>({});
  const [text, setText] = useState('');
  const draft = { of: { source }, ...valuesOf(variables, typed) };
  const chat = useChat({ draft });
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
      {view === 'chat' ? (
        <Exchanges chat={chat} />
      ) : (
        <Preview
          request={{ ...draft, conversation: chat.id, messages: chat.upcoming('draft', text, t.sampleQuestion) }}
        />
      )}
      <Composer chat={chat} text={text} onText={setText} onSend={() => setView('chat')} />
    </section>
  );
}
