import { useState } from 'react';
import { useWrite } from '../api';
import { useMessages } from '../i18n';
import { FormDialog, FormField, SecretDialog, Select } from '../ui';
import { keyMessages } from './messages';

const GRACE_MINUTES = [
  ['now', 0],
  ['hour', 60],
  ['day', 1440],
  ['week', 10_080],
] as const;

export function RotateKeyDialog({ id, name, onClose }: { id: string; name: string; onClose(): void }) {
  const t = useMessages(keyMessages);
  const [grace, setGrace] = useState('60');
  const rotate = useWrite('POST /keys/{id}/rotate', { quiet: true });
  if (rotate.data)
    return <SecretDialog title={t.copyNow} description={t.shownOnce} secret={rotate.data.key} onClose={onClose} />;
  return (
    <FormDialog
      title={t.rotateTitle(name)}
      action={t.rotate}
      write={rotate}
      onSubmit={() => rotate.mutate({ id, graceMinutes: Number(grace) })}
      onClose={onClose}
    >
      <FormField label={t.grace}>
        <Select
          value={grace}
          onValue={setGrace}
          options={GRACE_MINUTES.map(([label, minutes]) => ({ value: String(minutes), label: t[label] }))}
        />
      </FormField>
    </FormDialog>
  );
}
