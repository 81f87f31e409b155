export { AlertsPage as default } from '@/components/extras/alerts/alerts-page';
