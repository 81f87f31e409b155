'use client';

import { common, useMessages } from '../i18n';
import { Button, CodeBlock, Dialog } from '../ui';
import { keyMessages } from './messages';

export function ShownKey({ value, onClose }: { value: string; onClose(): void }) {
  const t = useMessages(keyMessages);
  const c = useMessages(common);
  return (
    <Dialog
      title={t.copyNow}
      description={t.shownOnce}
      onClose={onClose}
      footer={
        <Button variant="primary" onClick={onClose}>
          {c.done}
        </Button>
      }
    >
      <CodeBlock code={value} wrap />
    </Dialog>
  );
}
