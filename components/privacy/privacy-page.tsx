'use client';

import { useState } from 'react';
import { type Output, useMay, useRead, useWrite } from '../api';
import { common, useMessages } from '../i18n';
import { Button, Card, Confirm, Field, Input, Loaded, Page } from '../ui';
import { CustomerData } from './customer-data';
import { messages } from './messages';

function RetentionForm({ saved }: { saved: Output<'GET /privacy'> }) {
  const t = useMessages(messages);
  const c = useMessages(common);
  const locked = !useMay('privacy:manage');
  const [text, setText] = useState(String(saved.textDays));
  const [figures, setFigures] = useState(String(saved.figureDays));
  const [confirming, setConfirming] = useState(false);
  const save = useWrite('PUT /privacy', { success: c.saved, quiet: confirming, onSuccess: () => setConfirming(false) });
  const wanted = { textDays: Number(text), figureDays: Number(figures) };
  const days = { type: 'number', required: true, min: 1, max: 3650, disabled: locked };
  return (
    <>
      <form
        className="flex flex-col items-start gap-4"
        onSubmit={(event) => {
          event.preventDefault();
          if (wanted.textDays < saved.textDays || wanted.figureDays < saved.figureDays) setConfirming(true);
          else save.mutate(wanted);
        }}
      >
        <div className="grid w-full max-w-2xl items-start gap-4 sm:grid-cols-2">
          <Field label={t.textDays} hint={t.textHint}>
            <Input {...days} value={text} onValue={setText} />
          </Field>
          <Field label={t.figureDays} hint={t.figureHint}>
            <Input {...days} value={figures} onValue={setFigures} />
          </Field>
        </div>
        <Button
          type="submit"
          permission="privacy:manage"
          loading={save.isPending}
          disabled={!locked && wanted.textDays === saved.textDays && wanted.figureDays === saved.figureDays}
        >
          {c.save}
        </Button>
      </form>
      {confirming && (
        <Confirm
          danger
          title={t.shorten}
          description={t.shortenHint}
          action={t.deleteAndSave}
          write={save}
          onConfirm={() => save.mutate(wanted)}
          onClose={() => setConfirming(false)}
        />
      )}
    </>
  );
}

export function PrivacyPage() {
  const t = useMessages(messages);
  const retention = useRead('GET /privacy', {});
  return (
    <Page title={t.privacy} description={t.intro}>
      <Card title={t.retention}>
        <Loaded query={retention}>{(saved) => <RetentionForm saved={saved} />}</Loaded>
      </Card>
      <CustomerData />
    </Page>
  );
}
