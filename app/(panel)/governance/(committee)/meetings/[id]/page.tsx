export { MeetingPage as default } from '@/components/extras/committee/meeting-page';
