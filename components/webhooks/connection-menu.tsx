import { Pencil, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ApiRoute } from '@/lib/client/routes';
import { useMessages } from '../i18n';
import { Menu, MenuItem, RemoveDialog } from '../ui';

type Props = {
  id: string;
  removal: Extract<ApiRoute, `DELETE /${string}/{id}`>;
  words: { removeTitle(id: string): string; removeHint: string };
  editor(close: () => void): ReactNode;
};

/** Edit or remove something that only an admin sets up. */
export function ConnectionMenu({ id, removal, words, editor }: Props) {
  const t = useMessages();
  const remove = (close: () => void) => (
    <RemoveDialog
      route={removal}
      input={{ id }}
      title={words.removeTitle(id)}
      description={words.removeHint}
      onClose={close}
    />
  );
  return (
    <Menu>
      <MenuItem icon={Pencil} permission="connection:manage" dialog={editor}>
        {t.edit}
      </MenuItem>
      <MenuItem icon={Trash2} permission="connection:manage" danger dialog={remove}>
        {t.remove}
      </MenuItem>
    </Menu>
  );
}
