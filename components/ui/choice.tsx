import { Check } from 'lucide-react';
import { RadioGroup, Checkbox as RadixCheckbox, Switch as RadixSwitch } from 'radix-ui';
import { type ReactNode, useId } from 'react';
import { cn } from './cn';
import type { Option } from './select';
import { useChoice } from './unsaved';

type ToggleProps = {
  checked: boolean;
  onValue(checked: boolean): void;
  label: ReactNode;
  /** Keeps the label for screen readers only. */
  hideLabel?: boolean;
  hint?: ReactNode;
  disabled?: boolean;
  className?: string;
};

function Labelled({
  id,
  label,
  hideLabel,
  hint,
  disabled,
  className,
  children,
}: ToggleProps & { id: string; children: ReactNode }) {
  return (
    <div
      className={cn(
        'relative flex items-start gap-2.5',
        disabled && '[&_button]:opacity-60 [&_label]:text-muted',
        className,
      )}
    >
      <span className="flex h-lh items-center">{children}</span>
      <div className={hideLabel ? 'sr-only' : 'min-w-0'}>
        <label htmlFor={id} className="cursor-pointer">
          {label}
        </label>
        {hint && <p className="text-faint text-xs">{hint}</p>}
      </div>
    </div>
  );
}

export function Checkbox(props: ToggleProps) {
  const onValue = useChoice(props.checked, props.onValue);
  const id = useId();
  return (
    <Labelled id={id} {...props}>
      <RadixCheckbox.Root
        id={id}
        checked={props.checked}
        disabled={props.disabled}
        onCheckedChange={(checked) => onValue(checked === true)}
        className="grid size-4 place-items-center rounded border border-faint/70 bg-surface text-white aria-checked:border-accent aria-checked:bg-accent"
      >
        <RadixCheckbox.Indicator>
          <Check className="size-3 stroke-3" />
        </RadixCheckbox.Indicator>
      </RadixCheckbox.Root>
    </Labelled>
  );
}

export function Switch(props: ToggleProps) {
  const onValue = useChoice(props.checked, props.onValue);
  const id = useId();
  return (
    <Labelled id={id} {...props}>
      <RadixSwitch.Root
        id={id}
        checked={props.checked}
        disabled={props.disabled}
        onCheckedChange={onValue}
        className="h-4.5 w-8 rounded-full bg-line-strong p-0.5 transition-colors aria-checked:bg-accent"
      >
        <RadixSwitch.Thumb className="block size-3.5 rounded-full bg-white shadow-control transition-transform data-[state=checked]:translate-x-3.5" />
      </RadixSwitch.Root>
    </Labelled>
  );
}

type ChoiceProps<Value extends string> = {
  value: Value;
  onValue(value: NoInfer<Value>): void;
  options: readonly Option<Value>[];
  label: string;
  className?: string;
};

function Choice<Value extends string>({
  value,
  onValue,
  options,
  label,
  className,
  item,
}: ChoiceProps<Value> & { item: string }) {
  const choose = useChoice(value, onValue);
  return (
    <RadioGroup.Root
      value={value}
      onValueChange={(next) => choose(next as Value)}
      aria-label={label}
      className={className}
    >
      {options.map((option) => (
        <RadioGroup.Item key={option.value} value={option.value} disabled={option.disabled} className={item}>
          {option.label}
          {option.hint && <span className="block font-normal text-muted text-xs">{option.hint}</span>}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}

export const Segmented = <Value extends string>(props: ChoiceProps<Value>) => (
  <Choice
    {...props}
    className={cn(
      'inline-flex h-8 w-fit max-w-full shrink-0 overflow-x-auto rounded-md bg-hover p-0.5',
      props.className,
    )}
    item="flex items-center gap-1.5 whitespace-nowrap rounded-[5px] px-2.5 font-medium text-muted -outline-offset-2 hover:text-ink disabled:opacity-50 aria-checked:bg-surface aria-checked:text-ink aria-checked:shadow-control"
  />
);

/** A choice whose options each need a sentence. */
export const RadioCards = <Value extends string>(props: ChoiceProps<Value>) => (
  <Choice
    {...props}
    className={cn('grid gap-2 sm:auto-cols-fr sm:grid-flow-col', props.className)}
    item="flex flex-col gap-0.5 rounded-lg border border-line-strong px-3 py-2.5 text-left font-medium hover:bg-subtle disabled:opacity-50 aria-checked:border-accent aria-checked:bg-accent-soft/50"
  />
);
