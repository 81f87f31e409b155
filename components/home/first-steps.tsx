import { BookOpen, Cpu, Plug, UserPlus } from 'lucide-react';
import { hrefTo, useMay, useRead } from '../api';
import { useMessages } from '../i18n';
import { Callout, Card, LinkButton, Section, type StepItem, Steps } from '../ui';
import { TaskList } from '../ui/task-list';
import { homeMessages } from './messages';

export function FirstSteps() {
  const t = useMessages(homeMessages);
  const prompts = useRead('GET /prompts', {}).data?.items ?? [];
  const [first] = prompts;
  const reached = first ? 1 + Number(prompts.some(({ serving }) => serving.length > 0)) : 0;
  const steps = [
    { label: t.write, hint: t.writeHint, action: t.toPrompts, href: '/prompts' },
    { label: t.release, hint: t.releaseHint, action: t.openPrompt, href: hrefTo('/prompts', first?.id ?? '') },
    { label: t.connect, hint: t.connectHint, action: t.connect, href: '/connect?app=new' },
  ].map(
    ({ label, hint, action, href }, index): StepItem => ({
      label,
      state: index < reached ? 'done' : index === reached ? 'current' : 'todo',
      detail: (
        <>
          <p>{hint}</p>
          {index === reached && (
            <LinkButton variant="primary" href={href} className="mt-2.5">
              {action}
            </LinkButton>
          )}
        </>
      ),
    }),
  );
  const later = [
    {
      href: '/corpora',
      icon: BookOpen,
      title: t.importExamples,
      detail: t.importExamplesHint,
      may: useMay('corpus:write'),
    },
    {
      href: '/settings/providers',
      icon: Cpu,
      title: t.addProvider,
      detail: t.addProviderHint,
      may: useMay('connection:manage'),
    },
    { href: '/settings/members', icon: UserPlus, title: t.invite, detail: t.inviteHint, may: useMay('member:manage') },
  ].filter(({ may }) => may);
  return (
    <div className="grid items-start gap-6 md:grid-cols-[3fr_2fr]">
      <Callout
        tone="accent"
        icon={Plug}
        title={t.haveApp}
        className="md:col-span-2"
        action={
          <LinkButton variant="primary" href="/connect?app=existing">
            {t.connectApp}
          </LinkButton>
        }
      >
        {t.haveAppHint}
      </Callout>
      <Card title={t.start} description={t.startHint} className="gap-5 p-5">
        <Steps vertical steps={steps} />
      </Card>
      {later.length > 0 && (
        <Section title={t.later}>
          <TaskList tasks={later.map((task) => ({ ...task, key: task.href, tone: 'neutral' }))} />
        </Section>
      )}
    </div>
  );
}
