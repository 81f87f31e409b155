'use client';

import { useMutation } from '@tanstack/react-query';
import { Download, ShieldCheck } from 'lucide-react';
import { type Input, useApi } from '../api';
import { useMessages } from '../i18n';
import { Button, Callout, CodeBlock, Dialog, Menu, MenuItem, toast } from '../ui';
import { messages } from './messages';

export function LogActions({ filters }: { filters: Input<'GET /audit/export'> }) {
  const t = useMessages(messages);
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
            </>
          )}
        </Dialog>
      )}
    </>
  );
}
