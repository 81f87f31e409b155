import { Network } from 'lucide-react';
import { type Input, useRead } from '@/components/api';
import { useMessages } from '@/components/i18n';
import { Callout } from '@/components/ui';
import { lineageMessages } from '../messages';
import { PartStatusBadge } from '../status-badge';

/** The other prompts and the routes that a save is about to affect. Nothing if there are none. */
export function ImpactNote(source: Input<'POST /impact'>) {
  const t = useMessages(lineageMessages);
  const { prompts = [], routes = [] } = useRead('POST /impact', source).data ?? {};
  if (!prompts.length) return null;
  return (
    <Callout icon={Network} title={t.affects(prompts.length, routes.length)}>
      {t.affectsHint}
      <ul className="mt-2 flex max-h-40 flex-col gap-1 overflow-y-auto">
        {prompts.map(({ id, name, status }) => (
          <li key={id} className="flex flex-wrap items-center gap-x-2">
            <span className="wrap-anywhere text-ink">{name || id}</span>
            <PartStatusBadge status={status === 'behind' ? 'live' : status} />
            <span className="wrap-anywhere text-xs">
              {routes
                .filter(({ from }) => from === id)
                .map(({ to, when }) => `${when ?? t.defaultRoute} → ${to}`)
                .join(' · ')}
            </span>
          </li>
        ))}
      </ul>
    </Callout>
  );
}
