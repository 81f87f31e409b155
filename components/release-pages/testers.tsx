import { useState } from 'react';
import { useBase, useMay, useWrite } from '../api';
import { useMessages } from '../i18n';
import { planMessages } from '../releases/plan-messages';
import type { ReleaseDialogProps, ReleaseProps } from '../releases/types';
import { Card, Code, DialogButton, FormDialog, FormField, Textarea } from '../ui';

function TestersDialog({ release, onClose }: ReleaseDialogProps) {
  const t = useMessages(planMessages);
  const [text, setText] = useState(release.testers.join('\n'));
  const base = useBase({ users: release.testers });
  const write = useWrite('PUT /releases/{id}/testers', { quiet: true, onSuccess: onClose });
  const save = () =>
    write.mutate({ id: release.id, base, users: text.split('\n').flatMap((line) => line.trim() || []) });
  return (
    <FormDialog
      title={t.testers}
      description={t.testersHint}
      action={t.save}
      write={write}
      onSubmit={save}
      onClose={onClose}
    >
      <FormField label={t.userIds} hint={t.userIdsHint}>
        <Textarea rows={4} value={text} onValue={setText} />
      </FormField>
    </FormDialog>
  );
}

export function TestersCard({ release }: ReleaseProps) {
  const t = useMessages(planMessages);
  const mayPin = useMay('release:run');
  if (!mayPin || (release.state !== 'review' && release.state !== 'canary')) return null;
  return (
    <Card
      title={t.testers}
      actions={
        <DialogButton size="sm" dialog={(close) => <TestersDialog release={release} onClose={close} />}>
          {t.edit}
        </DialogButton>
      }
    >
      <div className="wrap-anywhere flex flex-wrap gap-1.5 text-muted">
        {release.testers.length ? release.testers.map((user) => <Code key={user}>{user}</Code>) : t.noTesters}
      </div>
    </Card>
  );
}
