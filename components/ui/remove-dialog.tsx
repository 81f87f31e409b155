import type { ApiRoute } from '@/lib/client/routes';
import { type Input, useWrite } from '../api';
import { useMessages } from '../i18n';
import { Confirm } from './dialog';

type Props<Route extends ApiRoute> = {
  route: Route;
  input: Input<Route>;
  title: string;
  description?: string;
  /** The button's words, where they are not "Remove". */
  action?: string;
  /** Runs in place of `onClose` once the thing is gone. */
  onRemoved?(): void;
  onClose(): void;
};

/** Asks before it deletes something, and shows why if that fails. */
export function RemoveDialog<Route extends ApiRoute>({ route, input, action, onRemoved, ...dialog }: Props<Route>) {
  const t = useMessages();
  const remove = useWrite(route, { quiet: true, onSuccess: onRemoved ?? dialog.onClose });
  return (
    <Confirm {...dialog} danger action={action ?? t.remove} write={remove} onConfirm={() => remove.mutate(input)} />
  );
}
