import { useEffect, useId, useState } from 'react';
import { useWrite } from '../api';
import { useFormat, useMessages } from '../i18n';
import { Button, Callout, CodeBlock, Dialog, FormField, Spinner, TextInput } from '../ui';
import { providerMessages } from './messages';

export function ConnectionTest({ id, onClose }: { id: string; onClose(): void }) {
  const t = useMessages(providerMessages);
  const format = useFormat();
  const suggestions = useId();
  const [model, setModel] = useState('');
  const { mutate: list, data: listed, isPending } = useWrite('POST /providers/{id}/test', { refresh: false });
  const test = useWrite('POST /providers/{id}/test', { refresh: false });
  useEffect(() => list({ id }), [list, id]);
  const send = () => model.trim() && test.mutate({ id, model });

  return (
    <Dialog
      title={t.testTitle(id)}
      onClose={onClose}
      footer={
        <>
          <Button loading={test.isPending} disabled={!model.trim()} onClick={send}>
            {t.send}
          </Button>
          <Button variant="primary" onClick={onClose}>
            {t.done}
          </Button>
        </>
      }
    >
      <div className="flex flex-col gap-4">
        {isPending && (
          <p className="flex items-center gap-2 text-muted">
            <Spinner /> {t.connecting}
          </p>
        )}
        {listed?.ok && (
          <Callout tone="ok">{t.connected(format.duration(listed.ms), listed.models?.length ?? 0)}</Callout>
        )}
        {listed?.error && (
          <Callout tone="danger" title={t.notListed}>
            {listed.error}
          </Callout>
        )}
        <FormField label={t.tryModel} hint={t.tryHint}>
          <TextInput
            list={suggestions}
            placeholder={listed?.models?.[0]}
            value={model}
            onValue={setModel}
            onEnter={send}
          />
        </FormField>
        <datalist id={suggestions}>
          {listed?.models?.map((name) => (
            <option key={name} value={name} />
          ))}
        </datalist>
        {test.data?.error && <Callout tone="danger">{test.data.error}</Callout>}
        {test.data?.ok && (
          <>
            <Callout tone="ok" title={t.answered(format.duration(test.data.ms))}>
              {test.data.reply}
            </Callout>
            <CodeBlock title={t.useAs} code={`${id}/${test.variables?.model?.trim()}`} wrap />
          </>
        )}
      </div>
    </Dialog>
  );
}
