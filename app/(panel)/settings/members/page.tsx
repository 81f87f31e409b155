export { MembersPage as default } from '@/components/access/members-page';
