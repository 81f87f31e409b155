export { InboxPage as default } from '@/components/inbox/inbox-page';
