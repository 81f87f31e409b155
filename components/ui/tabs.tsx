import { Tabs as Radix } from 'radix-ui';
import type { ReactNode } from 'react';
import { cn } from './cn';
import { useLeavePage } from './unsaved';

export const TAB_LIST = 'flex gap-5 overflow-x-auto shadow-[inset_0_-1px_var(--color-line)]';
export const TAB =
  'flex h-9 items-center gap-1.5 whitespace-nowrap border-transparent border-b-2 font-medium text-muted -outline-offset-2 hover:text-ink aria-selected:border-ink aria-selected:text-ink aria-[current=page]:border-ink aria-[current=page]:text-ink';

type Props<Value extends string> = {
  value: Value;
  onValue(value: NoInfer<Value>): void;
  tabs: readonly { value: Value; label: ReactNode; count?: number }[];
  className?: string;
  /** The open tab's content. */
  children?: ReactNode;
};

export function Tabs<Value extends string>({ value, onValue, tabs, className, children }: Props<Value>) {
  const leavePage = useLeavePage();
  return (
    <Radix.Root
      value={value}
      onValueChange={(next) => leavePage(() => onValue(next as Value))}
      className={cn('min-w-0', className)}
    >
      <Radix.List className={TAB_LIST}>
        {tabs.map((tab) => (
          <Radix.Trigger
            key={tab.value}
            value={tab.value}
            className={TAB}
            {...(!children && { 'aria-controls': undefined })}
          >
            {tab.label}
            {tab.count !== undefined && (
              <span className="rounded-full bg-hover px-1.5 text-muted text-xs tabular-nums">
                {tab.count.toLocaleString('en')}
              </span>
            )}
          </Radix.Trigger>
        ))}
      </Radix.List>
      {children && (
        <Radix.Content value={value} className="flex flex-col gap-4 pt-5 outline-none">
          {children}
        </Radix.Content>
      )}
    </Radix.Root>
  );
}
