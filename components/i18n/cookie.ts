export const LOCALE_COOKIE = 'reins-locale';
