import { Rocket } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ComponentProps, useState } from 'react';
import { hrefTo, useWrite } from '../api';
import { EnvironmentField } from '../environments/environment-select';
import { useMessages } from '../i18n';
import { PromptSelect } from '../prompts/prompt-select';
import { type Button, Callout, DialogButton, FormDialog, FormField, LinkButton, Textarea, toast } from '../ui';
import { releaseMessages } from './messages';
import type { ReleaseOutput } from './types';

type Target = { prompt?: string; environment?: string };

const alreadyOpened = (warnings: ReleaseOutput['warnings']) =>
  warnings.find(({ code }) => code === 'already_opened')?.message;

function OpenRelease({ onClose, ...given }: Target & { onClose(): void }) {
  const t = useMessages(releaseMessages);
  const router = useRouter();
  const [prompt, setPrompt] = useState(given.prompt ?? '');
  const [environment, setEnvironment] = useState(given.environment ?? 'production');
  const [note, setNote] = useState('');
  const open = useWrite('POST /releases', {
    quiet: true,
    onSuccess({ id, warnings }) {
      const again = alreadyOpened(warnings);
      // The dialog stays, so that the note is not lost.
      if (again && note.trim()) return;
      if (again) toast.info(again);
      router.push(hrefTo('/releases', id));
      onClose();
    },
  });
  const found = open.data?.prompt === prompt && open.data.environment === environment ? open.data : undefined;
  const again = found && alreadyOpened(found.warnings);
  return (
    <FormDialog
      title={given.prompt ? `${t.release} ${given.prompt}` : t.newRelease}
      description={t.openHint}
      action={t.openRelease}
      write={open}
      disabled={!prompt || !!again}
      onSubmit={() => open.mutate({ prompt, environment, note, plan: 'suggested' })}
      onClose={onClose}
    >
      {!given.prompt && (
        <FormField label={t.prompt}>
          <PromptSelect value={prompt} onValue={setPrompt} />
        </FormField>
      )}
      <FormField label={t.note} optional>
        <Textarea rows={2} maxLength={2000} value={note} onValue={setNote} />
      </FormField>
      <EnvironmentField value={environment} onValue={setEnvironment} />
      {again && (
        <Callout
          tone="warn"
          action={
            <LinkButton size="sm" href={hrefTo('/releases', found.id)} onClick={onClose}>
              {t.goToRelease(found.number)}
            </LinkButton>
          }
        >
          {again}
        </Callout>
      )}
    </FormDialog>
  );
}

/** Opens a release of what is saved, and goes to its page. Without a prompt, it asks for one. */
export function ReleaseButton({ prompt, environment, children, ...button }: Target & ComponentProps<typeof Button>) {
  const t = useMessages(releaseMessages);
  return (
    <DialogButton
      icon={Rocket}
      permission="release:run"
      dialog={(close) => <OpenRelease prompt={prompt} environment={environment} onClose={close} />}
      {...button}
    >
      {children ?? (prompt ? t.release : t.newRelease)}
    </DialogButton>
  );
}
