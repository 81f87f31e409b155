export { environmentName } from '@/lib/domain/environment';
export { LOCALE_FORMATS, useFormat } from './format';
export { useLocale } from './locale';
export { defineMessages, plural, useMessages } from './messages';
