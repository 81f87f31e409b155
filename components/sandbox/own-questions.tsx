import { useState } from 'react';
import { useRead } from '../api';
import { useMessages } from '../i18n';
import { Composer, ExchangeList } from '../playground/conversation';
import { useChat } from '../playground/use-chat';
import { type TypedVariables, variableValues } from '../playground/values';
import { VariableFields } from '../playground/variable-fields';
import type { ReleaseDialogProps } from '../releases/types';
import { Dialog } from '../ui';
import { sandboxMessages } from './messages';

/** Talks to exactly the bundle that is to be signed, beside the one that it would replace. */
export function OwnQuestions({ release: { id, bundle, baseline, environment }, onClose }: ReleaseDialogProps) {
  const t = useMessages(sandboxMessages);
  const variables = useRead('GET /releases/{id}/variables', { id }).data?.items ?? [];
  const [typed, setTyped] = useState<TypedVariables>({});
  const [text, setText] = useState('');
  const requestFor = (bundle: string) => ({ ...variableValues(variables, typed), environment, of: { bundle } });
  const chat = useChat(`release ${id}`, {
    ...(baseline && { live: requestFor(baseline.bundle) }),
    candidate: requestFor(bundle),
  });
  return (
    <Dialog size="xl" title={t.tryTitle} description={t.tryHint} onClose={onClose}>
      <div className="grid gap-3 empty:hidden sm:grid-cols-3">
        <VariableFields variables={variables} typed={typed} onTyped={setTyped} />
      </div>
      <section className="flex h-[55dvh] min-w-0 flex-col rounded-lg border">
        <header className="grid grid-cols-2 gap-x-8 border-b px-4 py-2 font-medium max-sm:hidden">
          {baseline && <span>{t.live}</span>}
          <span>{t.candidate}</span>
        </header>
        <ExchangeList chat={chat} labels={baseline ? { live: t.live, candidate: t.candidate } : undefined} />
        <Composer chat={chat} text={text} onText={setText} />
      </section>
    </Dialog>
  );
}
