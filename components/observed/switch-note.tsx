import { FRESH, useRead } from '../api';
import { defineMessages, useMessages } from '../i18n';
import { Callout, LinkButton } from '../ui';
import { promptHref } from './prompt-name';

export const switchMessages = defineMessages({
  title: (prompt: string) => ({ en: `Switch the app over to ${prompt}`, zh: `把应用切换到 ${prompt}` }),
  hint: {
    en: 'It is live, but has answered no call from the app yet.',
    zh: '它已经上线，但还没有回答过应用的调用。',
  },
  show: { en: 'See the change to the app', zh: '查看如何修改应用' },
});

/** An app's own prompts that were adopted, where the new prompt has answered no call yet. */
export const useUnswitched = (environment?: string) =>
  useRead('GET /observed-prompts', { environment, unswitched: true }, FRESH).data?.items ?? [];

/** Leads from a live prompt back to the last step of its adoption. Nothing for any other prompt. */
export function SwitchNote({ prompt, environment }: { prompt: string; environment?: string }) {
  const t = useMessages(switchMessages);
  const group = useUnswitched(environment).find(({ adoptedAs }) => adoptedAs === prompt);
  if (!group) return null;
  const action = (
    <LinkButton variant="primary" href={promptHref(group.id)}>
      {t.show}
    </LinkButton>
  );
  return (
    <Callout tone="accent" title={t.title(prompt)} action={action}>
      {t.hint}
    </Callout>
  );
}
