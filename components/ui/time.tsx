import { useEffect, useState } from 'react';
import { useFormat } from '../i18n';
import type { When } from '../i18n/format';
import { cn } from './cn';

export function RelativeTime({ at, className }: { at: When; className?: string }) {
  const format = useFormat();
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => tick(Date.now()), 15_000);
    return () => clearInterval(timer);
  }, []);
  return (
    <time
      dateTime={new Date(at).toISOString()}
      title={format.dateTime(at)}
      className={cn('whitespace-nowrap', className)}
    >
      {format.relative(at)}
    </time>
  );
}
