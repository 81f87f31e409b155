import type { ReactNode } from 'react';
import { useMessages } from '../i18n';
import { Card, Code, type StepItem, Steps } from '../ui';
import { connectMessages } from './messages';

type Props = { steps: StepItem[]; aside: ReactNode; children?: ReactNode };

/** The layout of both ways in. What the steps lead to goes under them, at full width. */
export function Walkthrough({ steps, aside, children }: Props) {
  const t = useMessages(connectMessages);
  const stacked = steps.map((step) => ({
    ...step,
    detail: <div className="mt-2 mb-3 flex flex-col gap-3">{step.detail}</div>,
  }));
  return (
    <div className="mt-2 grid grid-cols-1 items-start gap-x-8 gap-y-4 xl:grid-cols-[minmax(0,1fr)_18rem]">
      <Steps vertical steps={stacked} />
      <div className="col-span-full min-w-0 empty:hidden">{children}</div>
      <Card title={t.identify} className="bg-subtle xl:col-start-2 xl:row-start-1">
        {aside}
      </Card>
    </div>
  );
}

export function FieldHint({ field, header, children }: { field?: string; header: string; children: ReactNode }) {
  const t = useMessages(connectMessages);
  return (
    <div>
      {field && <Code>{field}</Code>} {field ? t.or : t.header} <Code>{header}</Code>
      <p className="mt-1 text-muted">{children}</p>
    </div>
  );
}
