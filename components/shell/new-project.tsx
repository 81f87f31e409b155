import { useState } from 'react';
import { openProject } from '@/components/access/session-gate';
import { useWrite } from '../api';
import { common, useMessages } from '../i18n';
import { FormDialog, FormField, TextInput } from '../ui';
import { shellMessages } from './messages';

export function NewProjectDialog({ onClose }: { onClose(): void }) {
  const t = useMessages(shellMessages);
  const c = useMessages(common);
  const [name, setName] = useState('');
  const [id, setId] = useState('');
  const create = useWrite('POST /projects', { quiet: true, onSuccess: (project) => openProject(project.id) });
  return (
    <FormDialog
      title={t.newProject}
      description={t.projectHint}
      action={c.create}
      write={create}
      onSubmit={() => create.mutate({ id, name })}
      onClose={onClose}
    >
      <FormField label={c.name}>
        <TextInput required maxLength={100} value={name} onValue={setName} />
      </FormField>
      <FormField label={c.id} hint={c.idHint}>
        <TextInput required maxLength={40} value={id} onValue={setId} />
      </FormField>
    </FormDialog>
  );
}
