import { createContext, type ReactNode, use, useState } from 'react';
import type { Locale } from '@/lib/domain/wording';
import { LOCALE_COOKIE } from './cookie';

const CurrentLocale = createContext<Locale>('en');
const ChooseLocale = createContext<(locale: Locale) => void>(() => {});

export const useLocale = () => use(CurrentLocale);
export const useChooseLocale = () => use(ChooseLocale);

export function LocaleProvider({ initial, children }: { initial: Locale; children: ReactNode }) {
  const [locale, setLocale] = useState(initial);
  function choose(chosen: Locale) {
    // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing on plain HTTP.
    document.cookie = `${LOCALE_COOKIE}=${chosen}; path=/; max-age=31536000; samesite=lax`;
    document.documentElement.lang = chosen === 'zh' ? 'zh-CN' : 'en';
    setLocale(chosen);
  }
  return (
    <ChooseLocale value={choose}>
      <CurrentLocale value={locale}>{children}</CurrentLocale>
    </ChooseLocale>
  );
}
