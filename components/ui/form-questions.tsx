import { type ReactNode, useCallback, useEffect, useState } from 'react';
import type { MergeChoice } from '@/lib/domain/merge/fields';
import { AskAboutClashes, type ClashAsker, type ClashQuestion } from '../api/rebase';
import { defineMessages, useMessages } from '../i18n';
import { Button } from './button';
import { FieldClashDialog } from './clash-dialog';
import { Dialog } from './dialog';
import { guardUnsaved, UnsavedContext, type UnsavedGuard } from './unsaved';

const messages = defineMessages({
  title: { en: 'Discard your changes?', zh: '要放弃修改吗？' },
  hint: { en: 'What you entered here is not saved.', zh: '你在这里填写的内容还没有保存。' },
  stay: { en: 'Keep editing', zh: '继续编辑' },
  discard: { en: 'Discard changes', zh: '放弃修改' },
});

function DiscardDialog({ discard, onClose }: { discard(): void; onClose(): void }) {
  const t = useMessages(messages);
  const [focused] = useState(() => document.activeElement);
  function stay() {
    onClose();
    // Once this dialog has let go of the focus, the typing goes on where it was.
    if (focused?.matches('input, textarea')) setTimeout(() => (focused as HTMLElement).focus());
  }
  function leave() {
    onClose();
    discard();
  }
  const footer = (
    <>
      <Button onClick={stay}>{t.stay}</Button>
      <Button variant="danger" onClick={leave}>
        {t.discard}
      </Button>
    </>
  );
  return <Dialog size="sm" title={t.title} description={t.hint} footer={footer} onClose={stay} />;
}

type Asked = { question: ClashQuestion; answer(choices?: MergeChoice[]): void };

/** Asks, for every form inside it, before anybody's work is lost: the reader's own, or a colleague's. */
export function FormQuestions({ children }: { children: ReactNode }) {
  const [discard, setDiscard] = useState<() => void>();
  const [guard] = useState<UnsavedGuard>({ forms: new Set(), askToDiscard: (go) => setDiscard(() => go) });
  const [queue, setQueue] = useState<Asked[]>([]);
  const ask = useCallback<ClashAsker>(
    (question) => new Promise((answer) => setQueue((earlier) => [...earlier, { question, answer }])),
    [],
  );
  useEffect(() => guardUnsaved(guard), [guard]);
  const [asked] = queue;
  return (
    <AskAboutClashes value={ask}>
      <UnsavedContext value={guard}>
        {children}
        {asked && (
          <FieldClashDialog
            key={JSON.stringify(asked.question.clashes)}
            question={asked.question}
            onAnswer={(choices) => {
              setQueue(queue.slice(1));
              asked.answer(choices);
            }}
          />
        )}
        {discard && <DiscardDialog discard={discard} onClose={() => setDiscard(undefined)} />}
      </UnsavedContext>
    </AskAboutClashes>
  );
}
