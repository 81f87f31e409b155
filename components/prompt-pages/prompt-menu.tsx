import { Copy, Download, Trash2 } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { saveFile, useWrite } from '@/components/api';
import { useMessages } from '@/components/i18n';
import type { PromptDraft, PromptOutput } from '@/components/prompts/draft';
import { promptMessages } from '@/components/prompts/messages';
import { NewPromptDialog } from '@/components/prompts/new-prompt-dialog';
import { Confirm, Menu, MenuItem, MenuSeparator } from '@/components/ui';

const download = ({ id, source }: PromptOutput) =>
  saveFile(new Blob([source], { type: 'application/yaml' }), `${id}.yaml`);

export function PromptMenu({ saved, draft }: { saved: PromptOutput; draft: PromptDraft }) {
  const [t, router] = [useMessages(promptMessages), useRouter()];
  const [open, setOpen] = useState<'duplicate' | 'delete'>();
  const close = () => setOpen(undefined);
  const remove = useWrite('DELETE /prompts/{id}', {
    quiet: true,
    onSuccess() {
      draft.discard();
      router.push('/prompts');
    },
  });
  return (
    <>
      <Menu>
        <MenuItem icon={Copy} permission="prompt:write" onSelect={() => setOpen('duplicate')}>
          {t.duplicate}
        </MenuItem>
        <MenuItem icon={Download} onSelect={() => download(saved)}>
          {t.download}
        </MenuItem>
        <MenuSeparator />
        <MenuItem icon={Trash2} danger permission="prompt:write" onSelect={() => setOpen('delete')}>
          {t.delete}
        </MenuItem>
      </Menu>
      {open === 'duplicate' && <NewPromptDialog copyOf={saved.source} onClose={close} />}
      {open === 'delete' && (
        <Confirm
          danger
          title={t.deleteTitle(saved.name || saved.id)}
          description={t.deleteHint}
          action={t.delete}
          write={remove}
          onConfirm={() => remove.mutate({ id: saved.id })}
          onClose={close}
        />
      )}
    </>
  );
}
