'use client';

import { MutationCache, QueryCache, QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { ThemeProvider } from 'next-themes';
import { Tooltip } from 'radix-ui';
import { type CSSProperties, type ReactNode, useEffect, useState } from 'react';
import { Toaster } from 'sonner';
import type { Locale } from '@/lib/domain/wording';
import { ApiError } from '../api';
import { StorageOverflow } from '../api/stored';
import { createDraftStore, DraftStoreContext } from '../corpora/draft-store';
import { LocaleProvider } from '../i18n/locale';
import { guardComposition } from '../ui/composition';
import { FormQuestions } from '../ui/form-questions';

const isSessionQuery = ({ queryKey }: { queryKey: readonly unknown[] }) => queryKey.includes('GET /me');

function createQueries() {
  /** The session gate deals with a session that has ended, once its own read says so. */
  function checkSession(error: Error) {
    if (error instanceof ApiError && error.problem.code === 'not_signed_in')
      void queries.refetchQueries({ predicate: isSessionQuery }, { cancelRefetch: false });
  }
  const queries: QueryClient = new QueryClient({
    queryCache: new QueryCache({ onError: (error, query) => isSessionQuery(query) || checkSession(error) }),
    mutationCache: new MutationCache({ onError: checkSession }),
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
  return queries;
}

const TOAST_COLORS = {
  '--normal-bg': 'var(--color-raised)',
  '--normal-text': 'var(--color-ink)',
  '--normal-border': 'var(--color-line-strong)',
  fontFamily: 'inherit',
} as CSSProperties;

export function RootProviders({ locale, nonce, children }: { locale: Locale; nonce?: string; children: ReactNode }) {
  const [queries] = useState(createQueries);
  const [overflow] = useState(() => new Map<string, string>());
  const [drafts] = useState(createDraftStore);
  useEffect(guardComposition, []);
  return (
    <ThemeProvider attribute="class" nonce={nonce} disableTransitionOnChange>
      <LocaleProvider initial={locale}>
        <QueryClientProvider client={queries}>
          <Tooltip.Provider delayDuration={300}>
            <StorageOverflow value={overflow}>
              <DraftStoreContext value={drafts}>
                <FormQuestions>{children}</FormQuestions>
              </DraftStoreContext>
            </StorageOverflow>
          </Tooltip.Provider>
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
