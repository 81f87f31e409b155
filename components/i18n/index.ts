export { common } from './common';
export { environmentName } from './environment';
export { FORMATS, useFormat } from './format';
export { useLocale } from './locale';
export { defineMessages, plural, useMessages } from './messages';
