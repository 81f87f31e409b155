export { EnvironmentsPage as default } from '@/components/releases/environments-page';
