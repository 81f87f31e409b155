import { useMutation, useQueryClient } from '@tanstack/react-query';
import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { openLogin, signOut } from '../access/login-calls';
import { useRead } from '../api';
import { Session } from '../api/session';
import { useLocale, useMessages } from '../i18n';
import { Button, EmptyState, FormDialog, FormField, ProblemNote, TextInput } from '../ui';
import { submitLogin } from './login-calls';
import { accessMessages } from './messages';

const PROJECT = 'reins-project';

/** A tab keeps its own project, and a new one opens in the last that was used. */
function remember(id: string) {
  for (const storage of [sessionStorage, localStorage]) storage.setItem(PROJECT, id);
}

/** A link that names a project never opens in another, where the same id could be something else. */
function choose<Project extends { id: string }>(projects: Project[]) {
  const linked = new URLSearchParams(location.search).get('project');
  const wanted = linked ?? sessionStorage.getItem(PROJECT) ?? localStorage.getItem(PROJECT);
  return projects.find(({ id }) => id === wanted) ?? (linked ? undefined : projects[0]);
}

export function openProject(id: string) {
  remember(id);
  location.assign('/');
}

/** Over the page rather than instead of it, so that a session that ends takes no unsaved edit with it. */
function SignInAgain({ email }: { email: string }) {
  const t = useMessages(accessMessages);
  const locale = useLocale();
  const queries = useQueryClient();
  const [password, setPassword] = useState('');
  const login = useMutation({
    mutationFn: () => submitLogin({ email, password }, locale),
    onSuccess: () => queries.invalidateQueries(),
  });
  return (
    <FormDialog
      title={t.signedOut}
      description={t.signedOutHint}
      action={t.signIn}
      write={login}
      onSubmit={login.mutate}
      onClose={openLogin}
    >
      <FormField label={t.password} hint={email}>
        <TextInput type="password" autoComplete="current-password" required value={password} onValue={setPassword} />
      </FormField>
    </FormDialog>
  );
}

/** Shows its children once it knows who is signed in, and in which project. */
export function SessionGate({ children }: { children: ReactNode }) {
  const t = useMessages(accessMessages);
  const locale = useLocale();
  const { data, error, refetch } = useRead('GET /me', {});
  const me = useMemo(() => {
    const project = data && choose(data.projects);
    return data && project && { ...data, project: project.id, roles: project.roles };
  }, [data]);
  useEffect(() => {
    if (me) remember(me.project);
  }, [me]);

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
      {data?.projects[0] && (
        <EmptyState
          title={t.otherProject}
          actions={<Button onClick={() => location.assign('/')}>{t.myProject}</Button>}
          description={t.noProjectFix}
        />
      )}
      {data?.projects.length === 0 && (
        <EmptyState
          title={t.noProject}
          actions={<Button onClick={() => signOut(locale)}>{t.signOut}</Button>}
          description={t.noProjectFix}
        />
      )}
      {!signedOut && <ProblemNote error={error} onRetry={refetch} />}
    </main>
  );
}
