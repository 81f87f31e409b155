export { GovernancePage as default } from '@/components/committee/governance-page';
