import { Check, ChevronsUpDown } from 'lucide-react';
import { Select as Radix } from 'radix-ui';
import type { ReactNode } from 'react';
import { useMessages } from '../i18n';
import { cn } from './cn';
import { CONTROL, useField } from './field';
import { FLOATING, FLOATING_ITEM } from './menu';
import { useChoice } from './unsaved';

export type Option<Value extends string> = { value: Value; label: ReactNode; hint?: ReactNode; disabled?: boolean };

/** Options, or tabs, labelled by the messages whose keys are their values. */
export const optionsFor = <const Value extends string>(
  values: readonly Value[],
  labels: Record<NoInfer<Value>, string>,
) => values.map((value) => ({ value, label: labels[value] }));

type Props<Value extends string> = {
  value: Value | undefined;
  onValue(value: NoInfer<Value>): void;
  options: readonly Option<Value>[];
  /** Names it when it stands outside a Field. */
  label?: string;
  /** Adds a first choice with this label and the value '', such as "All prompts". */
  none?: string;
  placeholder?: string;
  disabled?: boolean;
  className?: string;
};

export function Select<Value extends string>(props: Props<Value>) {
  const { value, none, label, placeholder, disabled, className } = props;
  const options: readonly Option<string>[] = none ? [{ value: '', label: none }, ...props.options] : props.options;
  const onValue = useChoice(value, props.onValue);
  const t = useMessages();
  // Radix keeps the empty value for itself, and filters need it for "all". So each value gets a prefix.
  const chosen = options.some((option) => option.value === value) ? `=${value}` : '';
  return (
    <Radix.Root value={chosen} onValueChange={(next) => next && onValue(next.slice(1) as Value)} disabled={disabled}>
      <Radix.Trigger
        {...useField()}
        aria-label={label}
        className={cn(
          CONTROL,
          'flex h-8 items-center justify-between gap-2 text-left data-placeholder:text-faint max-sm:text-sm',
          label && 'w-auto max-w-full',
          className,
        )}
      >
        <span className="truncate">
          <Radix.Value placeholder={placeholder ?? t.choose} />
        </span>
        <ChevronsUpDown className="size-3.5 text-faint" />
      </Radix.Trigger>
      <Radix.Portal>
        <Radix.Content
          position="popper"
          sideOffset={4}
          collisionPadding={8}
          className={cn(
            FLOATING,
            'max-h-[min(22rem,var(--radix-popper-available-height))] min-w-(--radix-select-trigger-width)',
          )}
        >
          <Radix.Viewport>
            {options.length === 0 && <p className="px-2 py-1.5 text-faint">{t.nothingYet}</p>}
            {options.map((option) => (
              <Radix.Item
                key={option.value}
                value={`=${option.value}`}
                disabled={option.disabled}
                className={FLOATING_ITEM}
              >
                <span className="min-w-0 flex-1">
                  <Radix.ItemText>{option.label}</Radix.ItemText>
                  {option.hint && <span className="block text-faint text-xs">{option.hint}</span>}
                </span>
                <Check className={cn('size-3.5', option.value !== value && 'invisible')} />
              </Radix.Item>
            ))}
          </Radix.Viewport>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
