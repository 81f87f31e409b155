'use client';

import { type ReactNode, useMemo } from 'react';
import { signOut } from '../access/login-calls';
import { useRead } from '../api';
import { Session } from '../api/session';
import { useLocale, useMessages } from '../i18n';
import { Button, EmptyState, ProblemNote } from '../ui';
import { messages } from './messages';

const PROJECT = 'reins-project';

export function openProject(id: string) {
  localStorage.setItem(PROJECT, id);
  location.assign('/');
}

/** Shows its children once it knows who is signed in, and in which project. */
export function SessionGate({ children }: { children: ReactNode }) {
  const t = useMessages(messages);
  const locale = useLocale();
  const { data, error, refetch } = useRead('GET /me', {});
  const me = useMemo(() => {
    const project = data?.projects.find(({ id }) => id === localStorage.getItem(PROJECT)) ?? data?.projects[0];
    return data && project && { ...data, project: project.id, roles: project.roles };
  }, [data]);

  if (me) return <Session value={me}>{children}</Session>;
  return (
    <main className="grid min-h-dvh place-items-center bg-canvas p-4">
      {data && (
        <EmptyState title={t.noProject} actions={<Button onClick={() => signOut(locale)}>{t.signOut}</Button>}>
          {t.noProjectFix}
        </EmptyState>
      )}
      {error?.problem.status !== 401 && <ProblemNote error={error} onRetry={refetch} />}
    </main>
  );
}
