import { Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { DEFAULT_POLICIES } from '@/lib/domain/release/policy';
import { useWrite } from '../api';
import { useMessages } from '../i18n';
import { DialogButton, FormDialog, FormField, RemoveDialog, TextInput } from '../ui';
import { EnvironmentSelect } from './environment-select';
import { environmentMessages } from './messages';

function EnvironmentDialog({ onClose }: { onClose(): void }) {
  const t = useMessages(environmentMessages);
  const [id, setId] = useState('');
  const [like, setLike] = useState('production');
  const create = useWrite('POST /environments', { quiet: true, onSuccess: onClose });
  return (
    <FormDialog
      title={t.newEnvironment}
      action={t.create}
      write={create}
      onSubmit={() => create.mutate({ id, like })}
      onClose={onClose}
    >
      <FormField label={t.id} hint={t.idHint}>
        <TextInput required maxLength={40} value={id} onValue={setId} />
      </FormField>
      <FormField label={t.like}>
        <EnvironmentSelect value={like} onValue={setLike} />
      </FormField>
    </FormDialog>
  );
}

export function NewEnvironment() {
  const t = useMessages(environmentMessages);
  return (
    <DialogButton icon={Plus} permission="policy:manage" dialog={(close) => <EnvironmentDialog onClose={close} />}>
      {t.newEnvironment}
    </DialogButton>
  );
}

export function RemoveEnvironment({ id }: { id: string }) {
  const t = useMessages(environmentMessages);
  if (Object.hasOwn(DEFAULT_POLICIES, id)) return null;
  return (
    <DialogButton
      size="sm"
      variant="ghost"
      icon={Trash2}
      permission="policy:manage"
      dialog={(close) => (
        <RemoveDialog
          route="DELETE /environments/{id}"
          input={{ id }}
          title={t.removeTitle(id)}
          description={t.removeEnvironmentHint}
          onClose={close}
        />
      )}
    >
      {t.remove}
    </DialogButton>
  );
}
