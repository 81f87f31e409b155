import { ArrowRight } from 'lucide-react';
import { useMessages } from '@/components/i18n';
import { Facts } from '@/components/ui';
import { messages } from './messages';
import type { Motion } from './types';

export function PolicyRows({ rows }: { rows: Motion['policyDifference'] }) {
  const t = useMessages(messages);
  if (!rows.length) return <p className="text-muted">{t.noDifference}</p>;
  return (
    <Facts
      items={rows.map(({ rule, before, after }) => [
        rule,
        <span key={rule} className="flex flex-wrap items-center gap-x-2">
          <del className="text-muted">{before}</del>
          <ArrowRight className="size-3.5 text-faint" />
          <ins className="font-medium no-underline">{after}</ins>
        </span>,
      ])}
    />
  );
}
