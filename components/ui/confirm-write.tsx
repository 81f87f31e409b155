import type { ComponentProps } from 'react';
import type { ApiRoute } from '@/lib/client/routes';
import { type Input, useWrite } from '../api';
import { useMessages } from '../i18n';
import { Confirm } from './dialog';

type Props<Route extends ApiRoute> = Omit<ComponentProps<typeof Confirm>, 'write' | 'onConfirm'> & {
  route: Route;
  /** A `reason` that the dialog asks for is added to it. */
  input: Omit<Input<Route>, 'reason'>;
  /** Toasted on success. */
  success?: string;
  /** Runs in place of `onClose` once the call has succeeded. */
  onDone?(): void;
};

/** Asks before it makes one call, and shows why if that fails. */
export function ConfirmWrite<Route extends ApiRoute>({ route, input, success, onDone, ...dialog }: Props<Route>) {
  const write = useWrite(route, { quiet: true, success, onSuccess: onDone ?? dialog.onClose });
  const send = (reason: string) => write.mutate((dialog.reason ? { ...input, reason } : input) as Input<Route>);
  return <Confirm {...dialog} write={write} onConfirm={send} />;
}

export function RemoveDialog<Route extends ApiRoute>(props: Omit<Props<Route>, 'action'> & { action?: string }) {
  return <ConfirmWrite danger action={useMessages().remove} {...props} />;
}
