'use client';

import type { ReactNode } from 'react';
import { SlotsContext } from '../slots';
import * as extras from './index';

const ALL = Object.values(extras);

export function ExtrasProvider({ children }: { children: ReactNode }) {
  return <SlotsContext value={ALL}>{children}</SlotsContext>;
}
