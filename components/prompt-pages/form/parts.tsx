import { ArrowUp, Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, IconButton, Menu, MenuItem } from '@/components/ui';
import { useForm } from './context';
import { type Cursor, cursorKey } from './cursor';

type Props = { cursor: Cursor };

export const ErrorNote = ({ children }: { children: ReactNode }) =>
  children && <p className="text-danger text-xs">{children}</p>;

export function AddMenu({ cursor, options }: Props & { options: [label: string, add: () => void][] }) {
  const { t, noun } = useForm();
  const button = (
    <Button size="sm" icon={Plus} className="w-fit" onClick={options.length === 1 ? options[0]?.[1] : undefined}>
      {t.add(noun(cursorKey(cursor)))}
    </Button>
  );
  if (options.length === 1) return button;
  return (
    <Menu align="start" trigger={button}>
      {options.map(([text, add]) => (
        <MenuItem key={text} onSelect={add}>
          {text}
        </MenuItem>
      ))}
    </Menu>
  );
}

export function ItemButtons({ cursor, name }: Props & { name: string }) {
  const { t } = useForm();
  const index = Number(cursor.path.at(-1));
  return (
    <>
      {index > 0 && <IconButton icon={ArrowUp} size="sm" label={t.moveUp} onClick={() => cursor.moveTo(index - 1)} />}
      <IconButton icon={Trash2} size="sm" label={t.remove(name)} onClick={() => cursor.set(undefined)} />
    </>
  );
}
