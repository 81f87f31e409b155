import { useState } from 'react';
import { useWrite } from '../api';
import { useMessages } from '../i18n';
import { stepMessages } from '../releases/step-messages';
import type { ReleaseDialogProps, ReleaseOutput } from '../releases/types';
import { ExtraSlot } from '../slots';
import { Callout, Confirm, FormDialog, FormField, TextInput } from '../ui';
import { SignDialog, StartDialog } from './sign-dialog';

type Command = 'rollback' | 'promote' | 'pause' | 'close' | 'admission' | 'keep';

function CommandDialog({ release, onClose, command }: ReleaseDialogProps & { command: Command }) {
  const t = useMessages(stepMessages);
  const write = useWrite(`POST /releases/{id}/${command}`, { quiet: true, onSuccess: onClose });
  const { id, number, returnsTo, replaces, state, blockers } = release;
  const close = state === 'canary' ? t.keepLive : t.close;
  const [title, description, action] = {
    rollback: [t.rollbackTitle(number), returnsTo ? t.returnsTo(returnsTo.number) : t.returnsToNothing, t.rollback],
    promote: [t.promoteTitle, t.promoteHint, t.promoteNow],
    keep: [t.keep, release.verdict?.message, t.keep],
    pause: [t.pause, t.pauseHint, t.pause],
    close: [close, t.closeHint, close],
    admission: [t.admitTitle, blockers.find(({ code }) => code === 'committee')?.message, t.admit],
  }[command] as [string, string, string];
  return (
    <Confirm
      {...{ title, description, action, write, onClose }}
      danger={command === 'rollback'}
      reason={command === 'promote' || command === 'keep' ? 'required' : 'optional'}
      onConfirm={(reason) => write.mutate({ id, reason })}
    >
      {command === 'rollback' && replaces && <Callout tone="warn">{t.closesCanary(replaces.number)}</Callout>}
    </Confirm>
  );
}

function ShareDialog({ release, onClose }: ReleaseDialogProps) {
  const t = useMessages(stepMessages);
  const [percent, setPercent] = useState(String(release.percent));
  const write = useWrite('POST /releases/{id}/percent', { quiet: true, onSuccess: onClose });
  return (
    <FormDialog
      title={t.setShare}
      action={t.save}
      write={write}
      onClose={onClose}
      onSubmit={() => write.mutate({ id: release.id, percent: Number(percent) })}
    >
      <FormField label={t.share} hint={t.shareHint}>
        <TextInput type="number" required min={0} max={100} step={0.01} value={percent} onValue={setPercent} />
      </FormField>
    </FormDialog>
  );
}

function JustMeDialog({ release, onClose }: ReleaseDialogProps) {
  const t = useMessages(stepMessages);
  const write = useWrite('PATCH /environments/{id}', { quiet: true, onSuccess: onClose });
  const onConfirm = () => write.mutate({ id: release.environment, policy: { justMe: true } });
  return (
    <Confirm title={t.justMeTitle} description={t.justMeHint} action={t.justMe} {...{ write, onConfirm, onClose }} />
  );
}

const forCommand = (command: Command) => (props: ReleaseDialogProps) => <CommandDialog {...props} command={command} />;

const DIALOGS = {
  sign: SignDialog,
  start: StartDialog,
  share: ShareDialog,
  emergency: (props: ReleaseDialogProps) => <ExtraSlot of="EmergencyDialog" {...props} />,
  justMe: JustMeDialog,
  admit: forCommand('admission'),
  rollback: forCommand('rollback'),
  promote: forCommand('promote'),
  keep: forCommand('keep'),
  pause: forCommand('pause'),
  close: forCommand('close'),
};

/** A dialog keeps the release as it was when asked for, so that nobody agrees to what changed behind it. */
export function useReleaseDialogs(release: ReleaseOutput) {
  const [asked, setAsked] = useState<{ name: keyof typeof DIALOGS; release: ReleaseOutput }>();
  const Dialog = asked && DIALOGS[asked.name];
  return {
    ask: (name: keyof typeof DIALOGS) => () => setAsked({ name, release }),
    dialog: Dialog && <Dialog release={asked.release} onClose={() => setAsked(undefined)} />,
  };
}
