export { ReportPage as default } from '@/components/sandbox/report-page';
