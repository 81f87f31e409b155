import { toMilliseconds } from '@/lib/domain/prompt/languages/duration';
import { useFormat } from '../i18n';
import { Select } from '../ui';

/** A length of time out of the usual ones, and whatever it is now. */
export function DurationSelect({
  value,
  onValue,
  usual,
}: {
  value: string;
  onValue(span: string): void;
  usual: string[];
}) {
  const format = useFormat();
  const spans = [...new Map([...usual, value].map((span) => [toMilliseconds(span), span]))].sort(
    ([one], [other]) => one - other,
  );
  return (
    <Select
      value={value}
      onValue={onValue}
      options={spans.map(([ms, span]) => ({ value: span, label: format.duration(ms) }))}
    />
  );
}
