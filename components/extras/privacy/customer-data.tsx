import { Download, Search, Trash2 } from 'lucide-react';
import Link from 'next/link';
import { useState } from 'react';
import { hrefTo, type Input, type Output, saveFile, useWrite } from '@/components/api';
import { environmentName, useFormat, useLocale, useMessages } from '@/components/i18n';
import { Button, Callout, Card, Confirm, DialogButton, optionsFor, Select, Stat, TextInput } from '@/components/ui';
import { privacyMessages } from './messages';

type RecordCounts = Output<'POST /privacy/find'>;

const asJson = (data: unknown) => new Blob([JSON.stringify(data, null, 2)], { type: 'application/json' });

function CustomerRecords({ customer, counts }: { customer: Input<'POST /privacy/find'>; counts: RecordCounts }) {
  const t = useMessages(privacyMessages);
  const locale = useLocale();
  const format = useFormat();
  const download = useWrite('POST /privacy/export', {
    onSuccess: (data) => saveFile(asJson(data), 'customer-data.json'),
  });
  const erase = useWrite('POST /privacy/erase', { quiet: true });
  const id = (customer.user ?? customer.conversation ?? '').trim();
  const held = (Object.entries(counts) as [keyof RecordCounts, number][]).filter(([, count]) => count > 0);

  if (erase.data) {
    const { stillLive } = erase.data;
    return (
      <>
        <Callout tone="ok" title={t.erased(id)}>
          {t.remains}
        </Callout>
        {stillLive.length > 0 && (
          <Callout tone="warn" title={t.stillLive}>
            {t.stillLiveHint}
            {stillLive.map(({ id, prompt, environment }) => (
              <Link key={id} href={hrefTo('/prompts', prompt)} prefetch={false} className="link mt-1 block">
                {prompt} · {environmentName(environment, locale)}
              </Link>
            ))}
          </Callout>
        )}
      </>
    );
  }
  if (held.length === 0) return <p className="break-words text-muted">{t.nothing(id)}</p>;
  return (
    <>
      <div className="grid grid-cols-2 gap-4 border-t pt-4 sm:grid-cols-5">
        {held.map(([name, count]) => (
          <Stat key={name} label={t[name]} value={format.number(count)} />
        ))}
      </div>
      <div className="flex gap-2">
        <Button icon={Download} loading={download.isPending} onClick={() => download.mutate(customer)}>
          {t.export}
        </Button>
        <DialogButton
          icon={Trash2}
          variant="danger"
          dialog={(close) => (
            <Confirm
              danger
              title={t.eraseTitle(id)}
              description={t.eraseHint}
              action={t.erase}
              write={erase}
              onConfirm={() => erase.mutate(customer)}
              onClose={close}
            />
          )}
        >
          {t.erase}
        </DialogButton>
      </div>
    </>
  );
}

export function CustomerData() {
  const t = useMessages(privacyMessages);
  const [by, setBy] = useState<'user' | 'conversation'>('user');
  const [id, setId] = useState('');
  const find = useWrite('POST /privacy/find', { refresh: false });
  return (
    <Card title={t.customer} description={t.customerHint}>
      <div className="flex flex-col gap-4">
        <form
          className="flex max-w-2xl flex-wrap gap-2"
          onSubmit={(event) => {
            event.preventDefault();
            find.mutate({ [by]: id });
          }}
        >
          <Select label={t.by} value={by} onValue={setBy} options={optionsFor(['user', 'conversation'], t)} />
          <TextInput
            required
            aria-label={t.id}
            placeholder={t.id}
            className="min-w-0 flex-1 basis-32"
            value={id}
            onValue={setId}
          />
          <Button type="submit" variant="primary" icon={Search} permission="privacy:manage" loading={find.isPending}>
            {t.find}
          </Button>
        </form>
        {find.data && <CustomerRecords key={find.submittedAt} customer={find.variables} counts={find.data} />}
      </div>
    </Card>
  );
}
