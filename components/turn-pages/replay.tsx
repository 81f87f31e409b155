import { RotateCcw } from 'lucide-react';
import { useState } from 'react';
import { type Output, useRead, useWrite } from '../api';
import { useMessages } from '../i18n';
import { ReplyView } from '../playground/reply';
import { type PromptOutput, usePromptDraft } from '../prompts/draft';
import { PromptSelect } from '../prompts/prompt-select';
import { turnMessages } from '../turns/messages';
import { Bubble, Button, Callout, ChatView, FormField, Loaded, Section, SideSheet, WordDiff } from '../ui';

type Turn = Output<'GET /turns/{requestId}'>;

function Comparison({ turn, saved }: { turn: Turn; saved: PromptOutput }) {
  const t = useMessages(turnMessages);
  const draft = usePromptDraft(saved);
  const replay = useWrite('POST /turns/{requestId}/replay', { quiet: true, refresh: false });
  const { data, error, isPending, isIdle } = replay;
  const run = () =>
    replay.mutate({
      requestId: turn.requestId,
      ...(draft.isChanged ? { source: draft.source } : { prompt: saved.id }),
    });
  return (
    <div className="flex flex-col gap-6">
      <Callout
        title={draft.isChanged ? t.againstDraft : t.againstSaved(saved.revision)}
        action={
          <Button variant="primary" size="sm" icon={RotateCcw} loading={isPending} onClick={run}>
            {isIdle ? t.runReplay : t.runAgain}
          </Button>
        }
      >
        {data?.bundle === turn.bundle ? t.sameBundle : t.replayHint}
      </Callout>
      <ChatView>
        <Bubble from="customer">{turn.question}</Bubble>
      </ChatView>
      <div className="grid gap-6 sm:grid-cols-2">
        <Section title={t.replyThen}>
          <ChatView>
            <Bubble from="bot">{turn.reply || '–'}</Bubble>
          </ChatView>
        </Section>
        <Section title={t.replyNow}>
          {isIdle ? (
            <p className="text-faint">{t.notRunYet}</p>
          ) : (
            <ReplyView outcome={{ answer: data, error: error ?? undefined }} requestId={turn.requestId} />
          )}
        </Section>
      </div>
      {data?.text && (
        <Section title={t.difference}>
          {data.text === turn.reply ? (
            <p className="text-muted">{t.noDifference}</p>
          ) : (
            <div>
              <WordDiff before={turn.reply} after={data.text} />
            </div>
          )}
        </Section>
      )}
    </div>
  );
}

/** Asks the draft what this turn asked, and sets the two replies side by side. */
export function ReplayView({ turn }: { turn: Turn }) {
  const t = useMessages(turnMessages);
  const [isOpen, setOpen] = useState(false);
  const [chosen, choose] = useState('');
  const observed = useRead('GET /observed-prompts/{id}', { id: turn.prompt }, { enabled: isOpen && !turn.bundle });
  const id = turn.bundle ? turn.prompt : chosen || (observed.data?.adoptedAs ?? '');
  const saved = useRead('GET /prompts/{id}', { id }, { enabled: isOpen && Boolean(id) });
  const title = turn.bundle ? t.replay : t.replayWith;
  return (
    <>
      <Button icon={RotateCcw} permission="playground:run" onClick={() => setOpen(true)}>
        {title}
      </Button>
      {isOpen && (
        <SideSheet title={title} description={turn.bundle && id} size="xl" onClose={() => setOpen(false)}>
          {!turn.bundle && (
            <FormField label={t.prompt} hint={t.replayWithHint} className="mb-6">
              <PromptSelect value={id} onValue={choose} />
            </FormField>
          )}
          {id && <Loaded query={saved}>{(prompt) => <Comparison key={id} turn={turn} saved={prompt} />}</Loaded>}
        </SideSheet>
      )}
    </>
  );
}
