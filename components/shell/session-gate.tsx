'use client';

import { type ReactNode, useEffect, useMemo } from 'react';
import { openLogin, signOut } from '../access/login-calls';
import { SignInAgain } from '../access/sign-in-again';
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

  const signedOut = error?.problem.status === 401;
  useEffect(() => {
    if (signedOut && !me) openLogin();
  }, [signedOut, me]);

  if (me)
    return (
      <Session value={me}>
        {children}
        {signedOut && <SignInAgain email={me.email} />}
      </Session>
    );
  return (
    <main className="grid min-h-dvh place-items-center bg-canvas p-4">
      {data && (
        <EmptyState title={t.noProject} actions={<Button onClick={() => signOut(locale)}>{t.signOut}</Button>}>
          {t.noProjectFix}
        </EmptyState>
      )}
      {!signedOut && <ProblemNote error={error} onRetry={refetch} />}
    </main>
  );
}
