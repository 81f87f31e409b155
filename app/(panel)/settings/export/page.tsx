export { ExportPage as default } from '@/components/export/export-page';
