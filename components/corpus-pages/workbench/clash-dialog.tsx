import { ClashChoices, useChoosing } from '@/components/corpora/clash-choices';
import { corpusMessages } from '@/components/corpora/messages';
import { useMessages } from '@/components/i18n';
import { FormDialog } from '@/components/ui';
import type { Clash } from '@/lib/domain/corpus/edits';

type Props = { clashes: Clash[]; onSettle(yours: Clash[]): void; onClose(): void };

export function RowClashDialog({ clashes, onSettle, onClose }: Props) {
  const t = useMessages(corpusMessages);
  const choosing = useChoosing(clashes);
  return (
    <FormDialog
      size="xl"
      title={t.clashTitle(clashes.length)}
      description={t.clashHint}
      action={t.save}
      disabled={!choosing.isDone}
      onSubmit={() => onSettle(clashes.filter((clash) => choosing.sideOf(clash) === 'yours'))}
      onClose={onClose}
    >
      <ClashChoices choosing={choosing} />
    </FormDialog>
  );
}
