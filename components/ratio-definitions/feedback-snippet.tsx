import { useMessages } from '../i18n';
import { CodeBlock } from '../ui';
import { definitionMessages } from './messages';

/** The call by which an app reports an event or a score. */
export function FeedbackSnippet({ kind, name }: { kind: 'event' | 'score'; name: string }) {
  const t = useMessages(definitionMessages);
  const reported = kind === 'event' ? { events: { [name]: true } } : { scores: { [name]: 0.8 } };
  const body = JSON.stringify({ requestId: '<x-request-id of the reply>', ...reported });
  const code = [
    `curl ${location.origin}/v1/feedback`,
    '-H "Authorization: Bearer $REINS_KEY"',
    '-H "Content-Type: application/json"',
    `-d '${body.replaceAll("'", String.raw`'\''`)}'`,
  ];
  return <CodeBlock wrap title={t.forEngineer} code={code.join(' \\\n  ')} />;
}
