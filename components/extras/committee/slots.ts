import { Landmark } from 'lucide-react';
import { FRESH, hrefTo, useMay, useRead } from '@/components/api';
import { defineMessages, useFormat, useMessages } from '@/components/i18n';
import { onDemand, type PanelSlots, tabOnDemand } from '@/components/slots';
import { MOTION_STATE_NAMES } from '@/lib/domain/committee/names';

const messages = defineMessages({
  voteBy: (deadline: string) => ({ en: `Vote by ${deadline}`, zh: `请在 ${deadline} 前投票` }),
});

const MotionsTab = tabOnDemand(async () => (await import('./motions-tab')).MotionsTab);
const MeetingsTab = tabOnDemand(async () => (await import('./meetings-tab')).MeetingsTab);
const SeatsTab = tabOnDemand(async () => (await import('./seats-tab')).SeatsTab);

export const committeeSlots: PanelSlots = {
  governanceTabs: [
    { value: 'motions', label: { en: 'Motions', zh: '议案' }, order: 10, Content: MotionsTab },
    { value: 'meetings', label: { en: 'Meetings', zh: '会议' }, order: 20, Content: MeetingsTab },
    { value: 'seats', label: { en: 'Seats', zh: '席位' }, order: 90, Content: SeatsTab },
  ],
  auditPages: [
    ['motion', '/governance/motions'],
    ['meeting', '/governance/meetings'],
  ],
  motionStateNames: MOTION_STATE_NAMES,
  useHomeTasks() {
    const [t, format] = [useMessages(messages), useFormat()];
    return (useRead('GET /motions', { mine: 'true' }, FRESH).data?.items ?? []).map(({ id, title, deadline }) => ({
      key: id,
      href: hrefTo('/governance/motions', id),
      icon: Landmark,
      tone: 'accent',
      title,
      detail: t.voteBy(format.dateTime(deadline)),
      order: 20,
    }));
  },
  useMayProposePolicy() {
    const seated = !!useRead('GET /committee', {}).data?.holders.length;
    return useMay('release:comment') && seated;
  },
  PolicyProposalDialog: onDemand(async () => (await import('./propose-dialogs')).PolicyDialog),
  ReleaseSideCard: onDemand(async () => (await import('./release-parts')).MotionsCard),
  EmergencyDialog: onDemand(async () => (await import('./release-parts')).EmergencyDialog),
  ProposeButton: onDemand(async () => (await import('./release-parts')).ProposeButton),
  MotionLink: onDemand(async () => (await import('./release-parts')).MotionLink),
  MotionRecord: onDemand(async () => (await import('./release-parts')).MotionRecord),
};
