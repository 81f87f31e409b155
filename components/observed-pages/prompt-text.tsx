import type { Output } from '../api';
import { useMessages } from '../i18n';
import { Card } from '../ui';
import { observedMessages } from './messages';

export type ObservedText = Output<'GET /observed-prompts/{id}/text'>;

const LONGEST_VALUE = 160;

export const variablesIn = ({ messages }: ObservedText) =>
  new Set(messages.flat().flatMap(({ variable }) => variable ?? []));

const Value = ({ text, variable }: { text: string; variable: string }) => (
  <mark className="rounded bg-accent-soft box-decoration-clone px-1 py-0.5 text-ink">
    <span className="mr-1 font-mono text-accent-ink text-xs">{variable}</span>
    {text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE).toWellFormed()}…` : text}
  </mark>
);

export function PromptText({ text }: { text: ObservedText }) {
  const t = useMessages(observedMessages);
  return (
    <Card title={t.systemPrompt} description={(variablesIn(text).size ? t.highlighted : t.noValues)(text.turns)}>
      {[...text.messages.entries()].map(([order, pieces]) => (
        <p
          key={order}
          className="wrap-anywhere max-h-96 overflow-y-auto whitespace-pre-wrap rounded-md bg-subtle px-3.5 py-2.5 leading-7"
        >
          {[...pieces.entries()].map(([place, { text, variable }]) =>
            variable ? <Value key={place} text={text} variable={variable} /> : text,
          )}
        </p>
      ))}
    </Card>
  );
}
