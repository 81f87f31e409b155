import { Rocket } from 'lucide-react';
import { type Input, type Item, useWrite } from '@/components/api';
import { useMessages } from '@/components/i18n';
import { Button, toast } from '@/components/ui';
import { lineageMessages } from '../messages';

/** Opens the release of every live prompt that is behind, where there are several. */
export function ReleaseAllButton({
  behind,
  ...source
}: Input<'POST /behind/releases'> & { behind: Item<'GET /behind'>[] }) {
  const t = useMessages(lineageMessages);
  const open = useWrite('POST /behind/releases', {
    onSuccess({ items }) {
      const refused = items.filter(({ problem }) => problem);
      if (refused.length < items.length) toast.success(t.opened(items.length - refused.length));
      for (const { prompt, problem } of refused) toast.error(prompt, { description: problem });
    },
  });
  const { length } = behind.filter(({ live, pending }) => live && !pending);
  if (length < 2) return null;
  return (
    <Button
      size="sm"
      icon={Rocket}
      permission="release:run"
      className="mt-2"
      loading={open.isPending}
      onClick={() => open.mutate(source)}
    >
      {t.releaseAll(length)}
    </Button>
  );
}
