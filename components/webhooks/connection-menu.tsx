import { Pencil, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ApiRoute } from '@/lib/client/routes';
import { useWrite } from '../api';
import { useMessages } from '../i18n';
import { Confirm, Menu, MenuItem } from '../ui';

type Props = {
  id: string;
  removal: Extract<ApiRoute, `DELETE /${string}/{id}`>;
  words: { removeTitle(id: string): string; removeHint: string };
  editor(close: () => void): ReactNode;
};

/** Edit or remove something that only an admin sets up. */
export function ConnectionMenu({ id, removal, words, editor }: Props) {
  const t = useMessages();
  const [dialog, setDialog] = useState<'edit' | 'remove'>();
  const close = () => setDialog(undefined);
  const remove = useWrite(removal, { quiet: true, onSuccess: close });
  return (
    <>
      <Menu>
        <MenuItem icon={Pencil} permission="connection:manage" onSelect={() => setDialog('edit')}>
          {t.edit}
        </MenuItem>
        <MenuItem icon={Trash2} permission="connection:manage" danger onSelect={() => setDialog('remove')}>
          {t.remove}
        </MenuItem>
      </Menu>
      {dialog === 'edit' && editor(close)}
      {dialog === 'remove' && (
        <Confirm
          danger
          title={words.removeTitle(id)}
          description={words.removeHint}
          action={t.remove}
          write={remove}
          onConfirm={() => remove.mutate({ id })}
          onClose={close}
        />
      )}
    </>
  );
}
