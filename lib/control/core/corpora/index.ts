export { compareCorpusPages } from '@/lib/control/core/bundles/compare-pages';
export * from './comment-operations';
export * from './file-operations';
export * from './history-operations';
export { importCorpusFile, previewCorpusFile } from './import';
export { corpusImportJob, forgetOldImports, importQueuedFile } from './import-job';
export * from './operations';
export * from './row-operations';
export { saveCorpusEdits } from './save';
