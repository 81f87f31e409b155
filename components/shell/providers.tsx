'use client';

import { MutationCache, QueryCache, QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { ThemeProvider } from 'next-themes';
import { Tooltip } from 'radix-ui';
import { type CSSProperties, type ReactNode, useEffect, useState } from 'react';
import { Toaster } from 'sonner';
import type { Locale } from '@/lib/domain/wording';
import { ApiError } from '../api';
import { LocaleProvider } from '../i18n/locale';
import { guardComposition } from '../ui/composition';

function logInIfSignedOut(error: Error) {
  if (!(error instanceof ApiError) || error.problem.code !== 'not_signed_in') return;
  const here = location.pathname + location.search;
  location.replace(here === '/' ? '/login' : `/login?${new URLSearchParams({ next: here })}`);
}

const createQueries = () =>
  new QueryClient({
    queryCache: new QueryCache({ onError: logInIfSignedOut }),
    mutationCache: new MutationCache({ onError: logInIfSignedOut }),
    defaultOptions: {
      // An install on this machine or its network answers even when the browser thinks it is offline.
      mutations: { networkMode: 'always' },
      queries: {
        networkMode: 'always',
        staleTime: 2000,
        retry: (failures, error) => failures < 2 && error instanceof ApiError && error.problem.code === 'unreachable',
      },
    },
  });

const TOAST_COLORS = {
  '--normal-bg': 'var(--color-raised)',
  '--normal-text': 'var(--color-ink)',
  '--normal-border': 'var(--color-line-strong)',
  fontFamily: 'inherit',
} as CSSProperties;

export function Providers({ locale, nonce, children }: { locale: Locale; nonce?: string; children: ReactNode }) {
  const [queries] = useState(createQueries);
  useEffect(guardComposition, []);
  return (
    <ThemeProvider attribute="class" nonce={nonce} disableTransitionOnChange>
      <LocaleProvider initial={locale}>
        <QueryClientProvider client={queries}>
          <Tooltip.Provider delayDuration={300}>{children}</Tooltip.Provider>
          <Toaster
            position="top-center"
            style={TOAST_COLORS}
            toastOptions={{ classNames: { description: 'text-muted!' } }}
          />
        </QueryClientProvider>
      </LocaleProvider>
    </ThemeProvider>
  );
}
