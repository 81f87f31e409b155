import Link from 'next/link';
import { isObservedPrompt, promptWording } from '@/lib/domain/observed/ids';
import { hrefTo } from '../api';
import { useLocale } from '../i18n';

/** The page of a turn's `prompt`, which is a saved prompt or one of an app's own. */
export const promptHref = (id: string) => hrefTo(isObservedPrompt(id) ? '/observed-prompts' : '/prompts', id);

/** Gives the function that puts a turn's `prompt` into words. */
export function usePromptName() {
  const locale = useLocale();
  return (id: string) => promptWording(id)[locale];
}

/** A turn's `prompt` in words, linked to its page unless `plain`. */
export function PromptName({ id, plain, className }: { id: string; plain?: boolean; className?: string }) {
  const name = usePromptName()(id);
  if (plain || !id) return <span className={className}>{name}</span>;
  return (
    <Link href={promptHref(id)} className={className ?? 'link'}>
      {name}
    </Link>
  );
}
