import { useEffect } from 'react';
import { useWrite } from '../api';
import { useFormat, useMessages } from '../i18n';
import { providerMessages } from '../providers/messages';
import { Button, Callout, Waiting } from '../ui';
import { connectMessages } from './messages';

/** Lists a provider's models, which is free, so that a wrong address or key shows before the app depends on it. */
export function ProviderCheck({ id, onEdit }: { id: string; onEdit(): void }) {
  const t = useMessages(connectMessages);
  const providers = useMessages(providerMessages);
  const { duration } = useFormat();
  const { mutate, data, isPending } = useWrite('POST /providers/{id}/test', { refresh: false, quiet: true });
  useEffect(() => mutate({ id }), [mutate, id]);
  if (!data) return isPending && <Waiting>{providers.connecting}</Waiting>;
  if (data.ok) return <Callout tone="ok">{providers.connected(duration(data.ms), data.models?.length ?? 0)}</Callout>;
  const edit = (
    <Button size="sm" onClick={onEdit}>
      {t.editProvider}
    </Button>
  );
  return (
    <Callout tone="warn" title={t.checkProvider} action={edit}>
      <p className="wrap-anywhere">{data.error}</p>
      <p>{t.mayNotList}</p>
    </Callout>
  );
}
