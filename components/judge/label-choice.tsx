import { useWrite } from '../api';
import { useMessages } from '../i18n';
import { Button } from '../ui';
import { judgeMessages } from './messages';

type Props = {
  id: string;
  number: number;
  requestId: string;
  label: boolean | null;
  onSaved?(label: boolean | null): void;
};

/** A click on the answer that is chosen takes it back. */
export function LabelChoice({ label, onSaved, ...key }: Props) {
  const t = useMessages(judgeMessages);
  const save = useWrite('PUT /judge/ratios/{id}/labels/{requestId}', {
    onSuccess: (_, { answer }) => onSaved?.(answer === 'none' ? null : answer === 'yes'),
  });
  return (
    <fieldset aria-label={t.label} className="flex items-center gap-1.5">
      <span className="text-muted text-xs">{t.label}</span>
      {(['yes', 'no'] as const).map((answer) => {
        const isChosen = label === (answer === 'yes');
        return (
          <Button
            key={answer}
            size="sm"
            className="min-w-12"
            variant={isChosen ? 'primary' : 'secondary'}
            aria-pressed={isChosen}
            permission="turn:label"
            disabled={save.isPending}
            onClick={() => save.mutate({ ...key, answer: isChosen ? 'none' : answer })}
          >
            {t[answer]}
          </Button>
        );
      })}
    </fieldset>
  );
}
