import { useMutation, useQueryClient } from '@tanstack/react-query';
import { BookPlus, ShieldCheck } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { hrefTo, useApi, useRead } from '@/components/api';
import { useMessages } from '@/components/i18n';
import {
  Callout,
  DialogButton,
  FormDialog,
  FormField,
  optionsFor,
  Segmented,
  Select,
  TextInput,
  toast,
} from '@/components/ui';
import { newRowId } from '@/lib/domain/corpus/edits';
import { type Cells, type History, historyCell, historyOf } from '@/lib/domain/corpus/row';
import { findPersonalData, maskPersonalData } from '@/lib/domain/detectors/personal';
import { ChatEditor } from './chat-editor';
import { corpusMessages } from './messages';
import { useAttachment } from './use-attachment';

/** `prompt` is the one that gave the reply: its own corpora are offered first. `requestId` names a customer's turn. */
type Props = { input: string; output: string; history?: History; prompt?: string; requestId?: string };

function maskCells(cells: Cells): Cells {
  const { input = '', output = '' } = cells;
  const earlier = historyOf(cells).map(({ role, content }) => ({ role, content: maskPersonalData(content) }));
  return { input: maskPersonalData(input), output: maskPersonalData(output), history: historyCell(earlier) };
}

const holdsPersonalData = (cells: Cells) =>
  [cells.input, cells.output, ...historyOf(cells).map(({ content }) => content)].some(
    (text = '') => findPersonalData(text).length > 0,
  );

/** The reply is what needs correcting, and a long chat would leave it out of sight. */
const focus = (box: HTMLTextAreaElement | null) => box?.focus();

function AddDialog({ onClose, ...turn }: Props & { onClose(): void }) {
  const t = useMessages(corpusMessages);
  const api = useApi();
  const router = useRouter();
  const queries = useQueryClient();
  const said = { input: turn.input, output: turn.output, history: historyCell(turn.history ?? []) };
  const [cells, setCells] = useState(() => maskCells(said));
  const [kind, setKind] = useState<'examples' | 'cases'>('examples');
  const [chosen, setChosen] = useState<string>();
  const [name, setName] = useState('');
  const all = useRead('GET /corpora', { kind, limit: 1000 }).data?.items;
  const attachment = useAttachment(turn.prompt, kind);
  const existing = chosen ?? attachment.own ?? '';
  const id = existing || name.trim();
  const note = attachment.noteOn(id);

  const add = useMutation({
    async mutationFn() {
      const _id = newRowId();
      if (!existing) await api.call('POST /corpora', { id, kind });
      // The row comes last, so that another try after a failure adds it once.
      setChosen(id);
      await attachment.attach(id);
      await api.call('PATCH /corpora/{id}/rows', {
        id,
        add: [{ _id, cells: maskCells(cells), requestId: turn.requestId }],
      });
      return _id;
    },
    onSuccess(row) {
      const open = () => router.push(`${hrefTo('/corpora', id)}?row=${row}`);
      toast.success(t.addedTo(id), { action: { label: t.open, onClick: open } });
      onClose();
    },
    onSettled: () => void queries.invalidateQueries(),
  });

  return (
    <FormDialog
      title={t.addToCorpus}
      description={t.addHint}
      action={t.add}
      write={add}
      disabled={!all || attachment.isLoading || !id || !cells.input?.trim()}
      onSubmit={() => add.mutate()}
      onClose={onClose}
    >
      {holdsPersonalData(said) && (
        <Callout tone="ok" icon={ShieldCheck}>
          {t.masked}
        </Callout>
      )}
      <ChatEditor cells={cells} onChange={setCells} replyRef={focus} />
      {holdsPersonalData(cells) && <Callout icon={ShieldCheck}>{t.willMask}</Callout>}
      <div className="grid gap-3 sm:grid-cols-[auto_minmax(0,1fr)]">
        <FormField label={t.addAs}>
          <Segmented
            label={t.addAs}
            value={kind}
            onValue={(next) => {
              setKind(next);
              setChosen(undefined);
            }}
            options={optionsFor(['examples', 'cases'], t)}
          />
        </FormField>
        <FormField label={t.corpus}>
          <Select
            value={existing}
            onValue={setChosen}
            options={[
              ...(all ?? []).map((corpus) => ({ value: corpus.id, label: corpus.id })),
              { value: '', label: t.newCorpus },
            ]}
          />
        </FormField>
      </div>
      {all && !existing && (
        <FormField label={t.name}>
          <TextInput value={name} onValue={setName} maxLength={120} />
        </FormField>
      )}
      {note && <Callout tone={note.tone}>{note.text}</Callout>}
    </FormDialog>
  );
}

/** Corrects a real reply and keeps it as an example or a case, with personal data masked. */
export function AddToCorpus(turn: Props) {
  const t = useMessages(corpusMessages);
  return (
    <DialogButton icon={BookPlus} permission="corpus:write" dialog={(close) => <AddDialog {...turn} onClose={close} />}>
      {t.addToCorpus}
    </DialogButton>
  );
}
