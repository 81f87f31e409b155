export { MeetingPage as default } from '@/components/committee/meeting-page';
