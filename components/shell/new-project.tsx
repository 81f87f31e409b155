import { useState } from 'react';
import { openProject } from '@/components/access/session-gate';
import { useWrite } from '../api';
import { common, useMessages } from '../i18n';
import { Field, FormDialog, Input } from '../ui';
import { messages } from './messages';

export function NewProject({ onClose }: { onClose(): void }) {
  const t = useMessages(messages);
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
      <Field label={c.name}>
        <Input required maxLength={100} value={name} onValue={setName} />
      </Field>
      <Field label={c.id} hint={c.idHint}>
        <Input required maxLength={40} value={id} onValue={setId} />
      </Field>
    </FormDialog>
  );
}
