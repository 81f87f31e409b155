import { textOf } from '@/lib/domain/conversation/message';
import type { Trace } from '@/lib/domain/conversation/turn';
import { useLocale } from '../i18n';
import { Bubble, ChatView } from '../ui';
import { ORIGINS } from './messages';

/** The messages that a model gets, each labelled with where it came from. */
export function SentMessages({ messages, origins }: Pick<Trace, 'messages' | 'origins'>) {
  const locale = useLocale();
  return (
    <ChatView>
      {[...messages.entries()].map(([order, message]) => {
        const origin = origins[order];
        const calls = (message.tool_calls ?? []).map((call) => `${call.function.name}(${call.function.arguments})`);
        const attachments = Array.isArray(message.content)
          ? message.content.filter(({ type }) => type !== 'text').map(({ type }) => `[${type}]`)
          : [];
        return (
          <Bubble
            key={order}
            from={message.role === 'user' ? 'customer' : message.role === 'assistant' ? 'bot' : 'note'}
            label={origin && ORIGINS[origin][locale]}
          >
            {[textOf(message), ...attachments, ...calls].filter(Boolean).join('\n')}
          </Bubble>
        );
      })}
    </ChatView>
  );
}

/** The words that were exchanged before this turn. */
export const historyInTrace = ({ messages, origins }: Trace) =>
  messages.flatMap(({ role, content }, at) =>
    origins[at] === 'history' && (role === 'user' || role === 'assistant') && content
      ? { role, content: textOf({ content }) }
      : [],
  );
