import { ArrowRight } from 'lucide-react';
import { useMessages } from '@/components/i18n';
import { Facts } from '@/components/ui';
import { committeeMessages } from './messages';
import type { MotionOutput } from './types';

export function PolicyRows({ rows }: { rows: MotionOutput['policyDifference'] }) {
  const t = useMessages(committeeMessages);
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
