export { GovernancePage as default } from '@/components/governance/governance-page';
