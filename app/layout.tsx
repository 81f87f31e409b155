import { GeistMono } from 'geist/font/mono';
import { GeistSans } from 'geist/font/sans';
import { cookies, headers } from 'next/headers';
import type { ReactNode } from 'react';
import { ExtrasProvider } from '@/components/extras/provider';
import { LOCALE_COOKIE } from '@/components/i18n/cookie';
import { RootProviders } from '@/components/shell/providers';
import { localeOf } from '@/lib/domain/wording';
import './globals.css';

export default async function RootLayout({ children }: { children: ReactNode }) {
  const request = await headers();
  const locale = localeOf((await cookies()).get(LOCALE_COOKIE)?.value ?? request.get('accept-language'));
  return (
    <html
      lang={locale === 'zh' ? 'zh-CN' : 'en'}
      className={`${GeistSans.variable} ${GeistMono.variable}`}
      suppressHydrationWarning
    >
      <body>
        <RootProviders locale={locale} nonce={request.get('x-nonce') ?? undefined}>
          <ExtrasProvider>{children}</ExtrasProvider>
        </RootProviders>
      </body>
    </html>
  );
}
