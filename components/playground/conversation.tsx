import { ArrowUp, MessagesSquare, RotateCcw } from 'lucide-react';
import { useMessages } from '@/components/i18n';
import { Bubble, Button, ChatView, cn, EmptyState, IconButton, Textarea } from '@/components/ui';
import { playgroundMessages } from './messages';
import { ReplyView } from './reply';
import type { ChatState } from './use-chat';

/** As tall as the buttons beside it. */
const ONE_LINE = { minHeight: '2rem' };

const DIVIDED = 'from-line to-line bg-size-[1px_100%] bg-center bg-no-repeat sm:bg-linear-to-b';

const scrollToEnd = (marker: HTMLElement | null) =>
  marker?.parentElement?.scrollTo({ top: marker.parentElement.scrollHeight });

/** `labels` names each side, for a screen too narrow to show them in columns. */
export function ExchangeList({
  chat: { exchanges, isWaiting },
  labels,
}: {
  chat: ChatState;
  labels?: Record<string, string>;
}) {
  const t = useMessages(playgroundMessages);
  if (!exchanges.length) {
    return (
      <div className="grid min-h-0 flex-1 place-items-center overflow-hidden">
        <EmptyState icon={MessagesSquare} title={t.emptyChat} description={t.emptyChatHint} />
      </div>
    );
  }
  return (
    <div className={cn('min-h-0 flex-1 overflow-y-auto p-4', labels && DIVIDED)}>
      <ChatView>
        {[...exchanges.entries()].map(([order, { question, outcomes }]) => (
          <div key={order} className={cn('grid gap-x-8 gap-y-3', labels && 'sm:grid-cols-2')}>
            {Object.entries(outcomes).map(([side, outcome], column) => (
              <div key={side} className="flex min-w-0 flex-col gap-2">
                <div className={cn(column > 0 && 'max-sm:hidden')}>
                  <Bubble from="customer">{question}</Bubble>
                </div>
                {labels && <span className="px-1 font-medium text-muted text-xs sm:hidden">{labels[side]}</span>}
                <ReplyView outcome={outcome} />
              </div>
            ))}
          </div>
        ))}
      </ChatView>
      <div key={`${exchanges.length} ${isWaiting}`} ref={scrollToEnd} />
    </div>
  );
}

type ComposerProps = { chat: ChatState; text: string; onText(text: string): void; onSend?(): void };

export function Composer({ chat, text, onText, onSend }: ComposerProps) {
  const t = useMessages(playgroundMessages);
  const isReady = Boolean(text.trim()) && !chat.isWaiting;
  function send() {
    if (!isReady) return;
    chat.send(text);
    onText('');
    onSend?.();
  }
  return (
    <div className="flex items-end gap-2 border-t p-3">
      {chat.exchanges.length > 0 && <IconButton icon={RotateCcw} label={t.startOver} onClick={chat.startOver} />}
      <Textarea
        rows={1}
        className="max-h-40 resize-none py-1"
        style={ONE_LINE}
        aria-label={t.message}
        placeholder={t.message}
        value={text}
        onValue={onText}
        onEnter={send}
      />
      <Button icon={ArrowUp} permission="playground:run" disabled={!isReady} onClick={send}>
        {t.send}
      </Button>
    </div>
  );
}
