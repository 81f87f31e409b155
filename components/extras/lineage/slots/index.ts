import { Archive } from 'lucide-react';
import { hrefTo, useRead } from '@/components/api';
import { defineMessages, useFormat, useMessages } from '@/components/i18n';
import { onDemand, type PanelSlots, tabOnDemand } from '@/components/slots';
import { governanceHref } from '../links';

const messages = defineMessages({
  retiring: (prompt: string, date: string) => ({
    en: `${prompt} will be archived on ${date}`,
    zh: `${prompt} 将于 ${date} 归档`,
  }),
  retiringHint: (date: string) => ({
    en: `Unused since ${date}. Open it to keep it.`,
    zh: `自 ${date} 起无人使用。如需保留，请打开它。`,
  }),
  record: { en: 'Record', zh: '记录' },
  whoAgreed: { en: 'What served it, and who agreed', zh: '当时的版本与签字' },
});

const LineageTab = tabOnDemand(async () => (await import('../graph/lineage')).LineageTab);
const MomentTab = tabOnDemand(async () => (await import('../moment/moment')).MomentTab);
const UpgradesTab = tabOnDemand(async () => (await import('../upgrade/upgrades')).UpgradesTab);
const LeadTimeTab = tabOnDemand(async () => (await import('../lead-time')).LeadTimeTab);
const CaseBookTab = tabOnDemand(async () => (await import('../case-book/case-book')).CaseBookTab);
const RetirementTab = tabOnDemand(async () => (await import('../retirement')).RetirementTab);

export const lineageSlots: PanelSlots = {
  governanceTabs: [
    { value: 'lineage', label: { en: 'Lineage', zh: '谱系' }, order: 30, Content: LineageTab },
    { value: 'moment', label: { en: 'Any moment', zh: '回溯' }, order: 40, Content: MomentTab },
    { value: 'upgrades', label: { en: 'Upgrade reports', zh: '升级报告' }, order: 50, Content: UpgradesTab },
    { value: 'lead-time', label: { en: 'Lead time', zh: '上线用时' }, order: 60, Content: LeadTimeTab },
    { value: 'case-book', label: { en: 'Case book', zh: '案例库' }, order: 70, Content: CaseBookTab },
    { value: 'retirement', label: { en: 'Retirement', zh: '归档' }, order: 80, Content: RetirementTab },
  ],
  promptTabs: [{ value: 'lineage', label: { en: 'Lineage', zh: '谱系' }, order: 10, Content: LineageTab }],
  useHomeTasks() {
    const [t, format] = [useMessages(messages), useFormat()];
    return (useRead('GET /retirements', {}).data?.items ?? [])
      .filter(({ state, mine }) => mine && state === 'noticed')
      .map(({ prompt, name, usedAt, archivedAt }) => ({
        key: `retiring ${prompt}`,
        href: hrefTo('/prompts', prompt),
        icon: Archive,
        tone: 'warn',
        title: t.retiring(name || prompt, format.date(archivedAt)),
        detail: t.retiringHint(format.date(usedAt)),
        order: 40,
      }));
  },
  useTurnLinks(reply) {
    const t = useMessages(messages);
    return [{ label: t.record, href: governanceHref({ tab: 'moment', reply }), text: t.whoAgreed }];
  },
  PromptBanner: onDemand(async () => (await import('../retirement')).RetirementNote),
  SaveNote: onDemand(async () => (await import('./impact')).ImpactNote),
  NotLiveActions: onDemand(async () => (await import('./release-all')).ReleaseAllButton),
  CorpusRowDetails: onDemand(async () => (await import('../moment/row-served')).RowServed),
  WriteUpButton: onDemand(async () => (await import('../case-book/write-up-dialog')).WriteUpButton),
};
