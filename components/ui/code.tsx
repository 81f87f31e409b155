import { Check, Copy } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useMessages } from '../i18n';
import { Button, IconButton } from './button';
import { cn } from './cn';
import { Dialog } from './dialog';

export async function copyText(text: string, near: Element) {
  if (isSecureContext) return navigator.clipboard.writeText(text);
  // An install reached over plain HTTP has no clipboard API.
  const holder = Object.assign(document.createElement('textarea'), { value: text });
  near.after(holder);
  holder.select();
  document.execCommand('copy');
  holder.remove();
}

export function CopyButton({ text, className }: { text: string; className?: string }) {
  const t = useMessages();
  const [copied, setCopied] = useState(false);
  return (
    <IconButton
      size="sm"
      icon={copied ? Check : Copy}
      label={copied ? t.copied : t.copy}
      className={className}
      onClick={async (event) => {
        await copyText(text, event.currentTarget);
        setCopied(true);
        setTimeout(() => setCopied(false), 1500);
      }}
    />
  );
}

type Props = { code: string; title?: ReactNode; wrap?: boolean; className?: string };

export function CodeBlock({ code, title, wrap, className }: Props) {
  return (
    <div className={cn('relative flex min-w-0 flex-col rounded-lg border bg-subtle', className)}>
      {title && <div className="border-b py-2.5 pr-10 pl-3.5 font-medium text-muted text-xs">{title}</div>}
      <pre
        className={cn(
          'overflow-auto py-2.5 pr-10 pl-3.5 font-mono text-ink text-xs leading-5',
          wrap && 'wrap-anywhere whitespace-pre-wrap',
        )}
      >
        <code>{code}</code>
      </pre>
      <CopyButton text={code} className="absolute top-1.5 right-1.5 bg-subtle" />
    </div>
  );
}

export const Code = ({ children }: { children: ReactNode }) => (
  <code className="wrap-anywhere inline-block rounded bg-hover px-1 font-mono text-xs">{children}</code>
);

/** A fingerprint, short enough to read aloud. */
export const Fingerprint = ({ value }: { value: string }) => (
  <span title={value} className="font-mono text-faint text-xs">
    {value.slice(0, 8)}
  </span>
);

/** Shows a key or a link that cannot be read again later. */
export function SecretDialog({
  secret,
  ...dialog
}: {
  title: string;
  description: string;
  secret: string;
  onClose(): void;
}) {
  const { done } = useMessages();
  const footer = (
    <Button variant="primary" onClick={dialog.onClose}>
      {done}
    </Button>
  );
  return (
    <Dialog {...dialog} footer={footer}>
      <CodeBlock code={secret} wrap />
    </Dialog>
  );
}
