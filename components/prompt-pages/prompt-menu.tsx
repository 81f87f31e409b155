import { Copy, Download, Trash2 } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { saveFile } from '@/components/api';
import { useMessages } from '@/components/i18n';
import type { PromptDraft, PromptOutput } from '@/components/prompts/draft';
import { promptMessages } from '@/components/prompts/messages';
import { NewPromptDialog } from '@/components/prompts/new-prompt-dialog';
import { Menu, MenuItem, MenuSeparator, RemoveDialog } from '@/components/ui';

const download = ({ id, source }: PromptOutput) =>
  saveFile(new Blob([source], { type: 'application/yaml' }), `${id}.yaml`);

export function PromptMenu({ saved, draft }: { saved: PromptOutput; draft: PromptDraft }) {
  const [t, router] = [useMessages(promptMessages), useRouter()];
  function leave() {
    draft.discard();
    router.replace('/prompts');
  }
  const duplicate = (close: () => void) => <NewPromptDialog copyOf={saved.source} onClose={close} />;
  const remove = (close: () => void) => (
    <RemoveDialog
      route="DELETE /prompts/{id}"
      input={{ id: saved.id }}
      title={t.deleteTitle(saved.name || saved.id)}
      description={t.deleteHint}
      action={t.delete}
      onDone={leave}
      onClose={close}
    />
  );
  return (
    <Menu>
      <MenuItem icon={Copy} permission="prompt:write" dialog={duplicate}>
        {t.duplicate}
      </MenuItem>
      <MenuItem icon={Download} onSelect={() => download(saved)}>
        {t.download}
      </MenuItem>
      <MenuSeparator />
      <MenuItem icon={Trash2} danger permission="prompt:write" dialog={remove}>
        {t.delete}
      </MenuItem>
    </Menu>
  );
}
