import { createContext, use } from 'react';
import type { Output } from '@/lib/client/routes';
import { may, type Permission, type Role } from '@/lib/domain/access/permissions';

export type Me = Output<'GET /me'> & { project: string; roles: Role[] };

export const Session = createContext<Me | undefined>(undefined);

/** Who is signed in, with their roles in the open project. */
export function useMe(): Me {
  const me = use(Session);
  if (!me) throw new Error('useMe needs the shell around it.');
  return me;
}

export const useMay = (permission: Permission) => may(useMe(), permission);
