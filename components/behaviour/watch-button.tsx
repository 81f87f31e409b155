import { Check, Eye } from 'lucide-react';
import Link from 'next/link';
import { useState } from 'react';
import { useWrite } from '../api';
import { useMessages } from '../i18n';
import { ownRatioHref } from '../known-ratios/use-ratios';
import { Badge, Button, Confirm, toast } from '../ui';
import { behaviourMessages } from './messages';
import type { ChangeOutput } from './types';

type Props = { ratio: NonNullable<ChangeOutput['ratio']>; phrase: string };

/** Makes a finding a ratio. It asks first only if the phrase may be a customer's own. */
export function WatchButton({ ratio: { id, watched, caution, definition }, phrase }: Props) {
  const t = useMessages(behaviourMessages);
  const [isAsking, setAsking] = useState(false);
  const write = useWrite('PUT /ratio-definitions/{id}', { quiet: true, success: t.watchStarted });
  function watch() {
    setAsking(false);
    // With no base it replaces nothing. If a colleague was first, the fresh list shows theirs.
    write.mutateAsync({ id, ...definition, base: null }).catch(({ problem }) => {
      if (problem.code !== 'already_exists') toast.error(problem.cause, { description: problem.fix });
    });
  }
  if (watched) {
    return (
      <span className="flex h-7 items-center gap-2 text-xs">
        <Badge tone="ok" icon={Check}>
          {t.watched}
        </Badge>
        <Link href={ownRatioHref(id)} className="link">
          {t.seeChart}
        </Link>
      </span>
    );
  }
  return (
    <>
      <Button
        size="sm"
        icon={Eye}
        permission="release:run"
        tooltip={t.watchHint}
        loading={write.isPending}
        onClick={caution ? () => setAsking(true) : watch}
      >
        {t.watch}
      </Button>
      {isAsking && caution && (
        <Confirm
          title={t.cautionTitle}
          description={t[caution]}
          action={t.watchAnyway}
          onConfirm={watch}
          onClose={() => setAsking(false)}
        >
          <p className="wrap-anywhere rounded-md bg-subtle px-3 py-2">{phrase}</p>
          <p className="text-muted">{t.cautionHint}</p>
        </Confirm>
      )}
    </>
  );
}
