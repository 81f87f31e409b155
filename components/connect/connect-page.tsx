'use client';

import { useUrlState } from '../api';
import { useLocale, useMessages } from '../i18n';
import { useSlot } from '../slots';
import { LinkButton, PageLayout, RadioCards, Section } from '../ui';
import { ExistingApp } from './existing-app';
import { connectMessages } from './messages';
import { NewApp } from './new-app';

export function ConnectPage() {
  const t = useMessages(connectMessages);
  const locale = useLocale();
  const channels = useSlot('channelLink');
  const [chosen, choose] = useUrlState({ app: '', prompt: '' });
  // A link that names a prompt has answered the question.
  const app = chosen.app || (chosen.prompt && 'new');
  return (
    <PageLayout
      title={t.connect}
      description={t.intro}
      actions={channels.map(({ href, icon, name }) => (
        <LinkButton key={href} icon={icon} href={href}>
          {name[locale]}
        </LinkButton>
      ))}
    >
      <Section title={t.haveApp}>
        <RadioCards
          label={t.haveApp}
          value={app}
          onValue={(value) => choose({ app: value })}
          options={[
            { value: 'existing', label: t.yes, hint: t.yesHint },
            { value: 'new', label: t.no, hint: t.noHint },
          ]}
        />
      </Section>
      {app === 'existing' && <ExistingApp />}
      {app === 'new' && <NewApp />}
    </PageLayout>
  );
}
