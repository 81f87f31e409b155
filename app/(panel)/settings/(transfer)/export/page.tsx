export { ExportPage as default } from '@/components/extras/transfer/export/export-page';
