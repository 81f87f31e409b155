import { useMutation, useQueryClient } from '@tanstack/react-query';
import { BookCheck, BookPlus } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { meaningOfHeading } from '@/lib/domain/corpus/case-headings';
import { cellFault } from '@/lib/domain/corpus/limits';
import { historyCell } from '@/lib/domain/corpus/row';
import { maskPersonalData } from '@/lib/domain/detectors/personal';
import { isObservedPrompt } from '@/lib/domain/observed/ids';
import { ApiError, hrefTo, useApi } from '../api';
import { useAttachment } from '../corpora/use-attachment';
import { useMessages } from '../i18n';
import { useDefinitions } from '../known-ratios/use-ratios';
import { promptHref } from '../observed/prompt-name';
import { Button, toast } from '../ui';
import type { ShownTurn } from './exchange-view';
import { judgeMessages } from './messages';

/** What is there already is no failure, so a second click, or a colleague's, adds nothing. */
const unless = (code: string) => (error: unknown) => {
  if (!(error instanceof ApiError) || error.problem.code !== code) throw error;
};

type Props = { id: string; turn: Pick<ShownTurn, 'requestId' | 'prompt' | 'history' | 'question'>; label: boolean };

/** Keeps a turn's question as a case whose rubric is the ratio's sentence, in its prompt's cases. */
export function MakeCase({ id, turn, label }: Props) {
  const t = useMessages(judgeMessages);
  const [api, router, queries] = [useApi(), useRouter(), useQueryClient()];
  const definition = useDefinitions()?.find((one) => one.id === id);
  const { requestId, prompt, history, question } = turn;
  const isObserved = isObservedPrompt(prompt);
  const attachment = useAttachment(isObserved ? undefined : prompt, 'cases');
  const corpus = attachment.own ?? `${prompt}-cases`;
  const _id = `${definition?.number}-${requestId.slice(-12)}`;
  const linkTo = (href: string) => ({ label: t.open, onClick: () => router.push(href) });

  const add = useMutation({
    async mutationFn() {
      if (!attachment.own) await api.call('POST /corpora', { id: corpus, kind: 'cases' }).catch(unless('name_taken'));
      await attachment.attach(corpus);
      const { columns } = await api.call('GET /corpora/{id}', { id: corpus });
      const heading = columns.find((column) => meaningOfHeading(column) === 'rubric') ?? 'rubric';
      // A case asks for the better side. Where neither is better, it asks for what this reply did.
      const holds = { up: false, down: true, neither: label }[definition?.worse ?? 'up'];
      const cells = {
        input: maskPersonalData(question),
        history: historyCell(history.map(({ role, content }) => ({ role, content: maskPersonalData(content) }))),
        [heading]: t.rubric(holds, definition?.judge ?? ''),
      };
      const added = api.call('PATCH /corpora/{id}/rows', { id: corpus, add: [{ _id, cells, requestId }] });
      // Of the two reasons to refuse this row, only a taken id is no failure.
      await (cellFault(cells) ? added : added.catch(unless('invalid_row')));
    },
    onSuccess: () =>
      toast.success(t.caseAdded(corpus), {
        description: t.caseHint,
        action: linkTo(`${hrefTo('/corpora', corpus)}?row=${_id}`),
      }),
    onError: (error) => toast.error(error.message),
    onSettled: () => void queries.invalidateQueries(),
  });

  if (!question) return null;
  return (
    <Button
      size="sm"
      icon={add.isSuccess ? BookCheck : BookPlus}
      permission="corpus:write"
      loading={add.isPending}
      disabled={!definition || attachment.isLoading || add.isSuccess}
      onClick={() => (isObserved ? toast(t.adoptFirst, { action: linkTo(promptHref(prompt)) }) : add.mutate())}
    >
      {add.isSuccess ? t.isCase : t.makeCase}
    </Button>
  );
}
