'use client';

import { useState } from 'react';
import { type Output, useBase, useMay, useRead, useWrite } from '@/components/api';
import { useMessages } from '@/components/i18n';
import { Button, Card, Confirm, FormField, Loaded, PageLayout, TextInput, useUnsaved } from '@/components/ui';
import { CustomerData } from './customer-data';
import { privacyMessages } from './messages';

function RetentionForm({ saved }: { saved: Output<'GET /privacy'> }) {
  const t = useMessages(privacyMessages);
  const locked = !useMay('privacy:manage');
  const [draft, setDraft] = useState<{ text: string; figures: string }>();
  const { text, figures } = draft ?? { text: String(saved.textDays), figures: String(saved.figureDays) };
  const base = useBase(saved, !!draft);
  const [confirming, setConfirming] = useState(false);
  const save = useWrite('PUT /privacy', {
    success: t.saved,
    quiet: confirming,
    labels: t,
    onSuccess() {
      setConfirming(false);
      setDraft(undefined);
    },
  });
  const wanted = { textDays: Number(text), figureDays: Number(figures), base };
  const isChanged = wanted.textDays !== base.textDays || wanted.figureDays !== base.figureDays;
  useUnsaved(isChanged);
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
          <FormField label={t.textDays} hint={t.textHint}>
            <TextInput {...days} value={text} onValue={(typed) => setDraft({ text: typed, figures })} />
          </FormField>
          <FormField label={t.figureDays} hint={t.figureHint}>
            <TextInput {...days} value={figures} onValue={(typed) => setDraft({ text, figures: typed })} />
          </FormField>
        </div>
        <Button type="submit" permission="privacy:manage" loading={save.isPending} disabled={!locked && !isChanged}>
          {t.save}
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
  const t = useMessages(privacyMessages);
  const retention = useRead('GET /privacy', {});
  return (
    <PageLayout title={t.privacy} description={t.intro}>
      <Card title={t.retention}>
        <Loaded query={retention}>{(saved) => <RetentionForm saved={saved} />}</Loaded>
      </Card>
      <CustomerData />
    </PageLayout>
  );
}
