import { Wrench } from 'lucide-react';
import type { Output } from '../api';
import { useMessages } from '../i18n';
import { Badge, Bubble, ChatView } from '../ui';
import { judgeMessages } from './messages';

export type ShownTurn = Output<'POST /judge/ratios/{id}/queue'>['items'][number];

/** What the judge reads of a turn. In a list, `compact` keeps long messages to a few lines that scroll. */
export function ExchangeView({ turn, compact }: { turn: ShownTurn; compact?: boolean }) {
  const t = useMessages(judgeMessages);
  const { history, question, reply, actions } = turn;
  const bounded = compact ? 'max-h-44 overflow-y-auto' : undefined;
  return (
    <ChatView className="gap-2">
      {history.length > 0 && (
        <details>
          <summary className="cursor-pointer text-faint text-xs">{t.earlier(history.length)}</summary>
          <div className="mt-2 flex flex-col gap-2 opacity-70">
            {history.map(({ role, content }, at) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: a turn's messages never move
              <Bubble key={at} from={role === 'user' ? 'customer' : 'bot'} className={bounded}>
                {content}
              </Bubble>
            ))}
          </div>
        </details>
      )}
      {question && (
        <Bubble from="customer" label={!compact && t.customer} className={bounded}>
          {question}
        </Bubble>
      )}
      {reply && (
        <Bubble from="bot" label={!compact && t.bot} className={bounded}>
          {reply}
        </Bubble>
      )}
      {actions.length > 0 && (
        <div className="flex flex-wrap items-center gap-1.5 text-faint text-xs">
          {t.actions}
          {[...new Set(actions)].map((name) => (
            <Badge key={name} icon={Wrench}>
              {name}
            </Badge>
          ))}
        </div>
      )}
    </ChatView>
  );
}

export function VerdictView({
  judged,
  reason,
  none,
}: {
  judged: boolean | null;
  reason: string | null;
  none?: string;
}) {
  const t = useMessages(judgeMessages);
  return (
    <p className="wrap-anywhere flex items-baseline gap-2 text-muted">
      <Badge tone={judged ? 'accent' : 'neutral'}>
        {judged === null ? (none ?? t.noVerdict) : t.judgeSays(judged)}
      </Badge>
      {reason}
    </p>
  );
}
