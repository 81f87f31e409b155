import { useState } from 'react';
import { useBase, useRead, useWrite } from '@/components/api';
import { useMessages } from '@/components/i18n';
import { type TypedVariables, variableValues } from '@/components/playground/values';
import { VariableFields } from '@/components/playground/variable-fields';
import { useCheck } from '@/components/prompts/draft';
import { Button, Card, useUnsaved } from '@/components/ui';
import { wechatMessages } from './messages';
import type { ChannelOutput } from './state-badge';

const typedOf = (channel: ChannelOutput): TypedVariables =>
  Object.fromEntries(
    (['input', 'facts'] as const).flatMap((scope) =>
      Object.entries(channel[scope]).map(([name, value]) => [
        `${scope}.${name}`,
        typeof value === 'string' ? value : JSON.stringify(value),
      ]),
    ),
  );

/** What an app would send as `input` and `facts`. Nothing is shown for a prompt that reads none. */
export function ChannelValuesCard({ channel }: { channel: ChannelOutput }) {
  const t = useMessages(wechatMessages);
  const source = useRead('GET /prompts/{id}', { id: channel.prompt }).data?.source;
  const { variables } = useCheck(source ?? '');
  const [draft, setTyped] = useState<TypedVariables>();
  const typed = draft ?? typedOf(channel);
  const base = useBase({ input: channel.input, facts: channel.facts }, !!draft);
  useUnsaved(!!draft);
  const save = useWrite('PATCH /channels/{id}', { success: t.saved, onSuccess: () => setTyped(undefined) });
  if (!variables.length) return null;

  const submit = () => {
    const values = variableValues(variables, typed);
    // The live version may still read a value that the saved one has dropped.
    const merged = (scope: 'input' | 'facts') => ({
      ...Object.fromEntries(
        Object.entries(base[scope]).filter(([name]) => !variables.some((v) => v.scope === scope && v.name === name)),
      ),
      ...values[scope],
    });
    save.mutate({ id: channel.id, base, input: merged('input'), facts: merged('facts') });
  };
  return (
    <Card title={t.values} description={t.valuesHint} className="max-w-3xl">
      <div className="grid items-start gap-3 sm:grid-cols-2">
        <VariableFields variables={variables} typed={typed} onTyped={setTyped} />
      </div>
      <Button className="self-start" permission="connection:manage" loading={save.isPending} onClick={submit}>
        {t.save}
      </Button>
    </Card>
  );
}
