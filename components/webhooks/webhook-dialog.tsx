'use client';

import { useState } from 'react';
import { type Item, useWrite } from '../api';
import { common, useMessages } from '../i18n';
import { Button, Checkbox, CodeBlock, Dialog, Field, FormDialog, Input } from '../ui';
import { messages } from './messages';

export type Webhook = Item<'GET /webhooks'>;

const TOPICS = ['inbox', 'replies'] as const;

export function WebhookDialog({
  webhook,
  taken = [],
  onClose,
}: {
  webhook?: Webhook;
  taken?: string[];
  onClose(): void;
}) {
  const t = useMessages(messages);
  const c = useMessages(common);
  const [name, setName] = useState(webhook?.id ?? '');
  const [url, setUrl] = useState(webhook?.url ?? '');
  const [topics, setTopics] = useState(webhook?.topics ?? []);
  const [rotate, setRotate] = useState(false);
  const save = useWrite('PUT /webhooks/{id}', { quiet: true, onSuccess: ({ secret }) => secret || onClose() });
  const id = name.trim();
  const clash = !save.isPending && taken.includes(id);

  if (save.data?.secret) {
    return (
      <Dialog
        title={t.secretTitle}
        description={t.secretHint}
        onClose={onClose}
        footer={
          <Button variant="primary" onClick={onClose}>
            {c.done}
          </Button>
        }
      >
        <CodeBlock code={save.data.secret} wrap />
      </Dialog>
    );
  }
  return (
    <FormDialog
      title={webhook ? t.edit(id) : t.add}
      action={c.save}
      write={save}
      disabled={clash || !id}
      onSubmit={() => save.mutate({ id, url, topics, rotate })}
      onClose={onClose}
    >
      {!webhook && (
        <Field label={c.name} hint={t.nameHint} error={clash && t.taken}>
          <Input required maxLength={120} placeholder="crm" value={name} onValue={setName} />
        </Field>
      )}
      <Field label={t.address}>
        <Input required type="url" placeholder="https://crm.example.com/reins" value={url} onValue={setUrl} />
      </Field>
      <fieldset className="flex flex-col gap-2.5">
        <legend className="mb-2 font-medium">{t.alsoGets}</legend>
        {TOPICS.map((topic) => (
          <Checkbox
            key={topic}
            label={t[topic]}
            hint={t[`${topic}Hint`]}
            checked={topics.includes(topic)}
            onValue={(on) => setTopics(TOPICS.filter((other) => (other === topic ? on : topics.includes(other))))}
          />
        ))}
      </fieldset>
      {webhook && (
        <div className="border-t pt-4">
          <Checkbox label={t.rotate} hint={t.rotateHint} checked={rotate} onValue={setRotate} />
        </div>
      )}
    </FormDialog>
  );
}
