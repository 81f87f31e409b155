import { useMutation } from '@tanstack/react-query';
import { Download, ShieldCheck } from 'lucide-react';
import { useState } from 'react';
import { type Input, useApi } from '../api';
import { useMessages } from '../i18n';
import { Button, Callout, CodeBlock, Dialog, Menu, MenuItem, ProblemNote, TextInput, toast } from '../ui';
import { auditMessages } from './messages';

function KnownHash() {
  const t = useMessages(auditMessages);
  const api = useApi();
  const [known, setKnown] = useState('');
  const check = useMutation({ mutationFn: () => api.call('GET /audit/verify', { known: known.trim() }) });
  return (
    <>
      <div className="flex gap-2">
        <TextInput
          aria-label={t.known}
          placeholder={t.known}
          className="min-w-0 flex-1"
          value={known}
          onValue={(text) => {
            setKnown(text);
            check.reset();
          }}
        />
        <Button disabled={!known.trim()} loading={check.isPending} onClick={() => check.mutate()}>
          {t.check}
        </Button>
      </div>
      <ProblemNote error={check.error} />
      {check.data && (
        <Callout tone={check.data.intact ? 'ok' : 'danger'} title={check.data.intact ? t.holds : t.lacks} />
      )}
    </>
  );
}

export function LogActions({ filters }: { filters: Input<'GET /audit/export'> }) {
  const t = useMessages(auditMessages);
  const api = useApi();
  const verify = useMutation({
    mutationFn: () => api.call('GET /audit/verify', {}),
    onError: ({ message }) => toast.error(message),
  });
  const result = verify.data;
  return (
    <>
      <Button icon={ShieldCheck} loading={verify.isPending} onClick={() => verify.mutate()}>
        {t.verify}
      </Button>
      <Menu trigger={<Button icon={Download}>{t.export}</Button>}>
        <MenuItem download={api.url('GET /audit/export', { ...filters, format: 'csv' })}>{t.forExcel}</MenuItem>
        <MenuItem download={api.url('GET /audit/export', { ...filters, format: 'jsonl' })}>JSONL</MenuItem>
      </Menu>
      {result && (
        <Dialog title={t.verify} onClose={verify.reset}>
          {result.brokenAt ? (
            <Callout tone="danger" title={t.broken(result.brokenAt)} />
          ) : (
            <>
              <Callout tone="ok" title={t.intact(result.events)}>
                {t.keepHead}
              </Callout>
              <CodeBlock title={t.hash} code={result.head ?? ''} wrap />
              <KnownHash />
            </>
          )}
        </Dialog>
      )}
    </>
  );
}
