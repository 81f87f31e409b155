import { keepPreviousData, useInfiniteQuery, useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { use, useEffect, useMemo, useRef } from 'react';
import { toast } from 'sonner';
import {
  type ApiRoute,
  buildApiRequest,
  type Input,
  type Item,
  type Output,
  type ReadRoute,
} from '@/lib/client/routes';
import { useLocale } from '../i18n';
import { AskAboutClashes, type MergeOptions, sendRebasing } from './rebase';
import { type ApiError, request } from './request';
import { Session } from './session';

type CallOptions = { signal?: AbortSignal; headers?: Record<string, string> };

/** Calls outside React's rendering. `scope` starts every query key. */
export function useApi() {
  const project = use(Session)?.project ?? '';
  const locale = useLocale();
  return useMemo(
    () => ({
      scope: [project, locale],
      call<R extends ApiRoute>(route: R, input: Input<R>, options?: CallOptions): Promise<Output<R>> {
        const { method, url, body } = buildApiRequest(route, input as object, project);
        return request(url, locale, { ...options, method, body });
      },
      /** For a download link. */
      url: <R extends ReadRoute>(route: R, input: Input<R>) => buildApiRequest(route, input as object, project).url,
      /** For a route that answers with a file of JSON, whose type its operation does not give. */
      readJsonFile: <Content>(url: string): Promise<Content> => request(url, locale, {}),
    }),
    [project, locale],
  );
}

type ReadOptions<Data> = {
  enabled?: boolean;
  /** Polls. A function decides from the latest answer. */
  everyMs?: number | false | ((data: Data | undefined) => number | false);
  /** Shows the last answer while a changed input loads. */
  keepPrevious?: boolean;
};

/** For lists that should be up to date while somebody watches them. */
export const FRESH = { everyMs: 10_000 };

export function useRead<R extends ApiRoute>(route: R, input: Input<R>, options: ReadOptions<Output<R>> = {}) {
  const { scope, call } = useApi();
  const { enabled, everyMs, keepPrevious } = options;
  const queryKey = [...scope, route, input];
  return useQuery<Output<R>, ApiError>({
    queryKey,
    queryFn: ({ signal }) => call(route, input, { signal }),
    enabled,
    refetchInterval: typeof everyMs === 'function' ? (query) => everyMs(query.state.data) : everyMs,
    // A change of language must not unmount a screen, and lose what is being typed there.
    placeholderData: (data, last) =>
      (keepPrevious || (last?.queryKey[1] !== scope[1] && last?.queryKey[0] === scope[0]) ? data : undefined) as never,
  });
}

/** A paged list. `items` holds every page loaded so far. */
export function useList<R extends ReadRoute>(
  route: R,
  input: Input<R>,
  { enabled, everyMs }: { enabled?: boolean; everyMs?: number | false } = {},
) {
  const { scope, call } = useApi();
  const query = useInfiniteQuery({
    queryKey: [...scope, route, input, 'pages'],
    queryFn: ({ pageParam: cursor, signal }) =>
      call(route, { ...(input as object), cursor } as Input<R>, { signal }) as Promise<
        Output<R> & { items: Item<R>[]; next?: string | null }
      >,
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next,
    placeholderData: keepPreviousData,
    refetchInterval: everyMs,
    enabled,
  });
  const pages = query.data?.pages;
  const items = useMemo(() => pages?.flatMap((page): Item<R>[] => page.items), [pages]);
  return { ...query, items };
}

type WriteOptions<R extends ApiRoute> = MergeOptions & {
  onSuccess?(output: Output<R>, input: Input<R>): unknown;
  /** Toasted on success. */
  success?: string;
  /** The screen shows the error itself, so no toast is needed unless it has closed meanwhile. */
  quiet?: boolean;
  /** False when the call changes nothing. */
  refresh?: boolean;
  headers?: Record<string, string>;
};

const LONGEST_REFRESH_MS = 800;

export function useWrite<R extends ApiRoute>(route: R, options: WriteOptions<R> = {}) {
  const { call } = useApi();
  const queries = useQueryClient();
  const ask = use(AskAboutClashes);
  const isMounted = useRef(false);
  useEffect(() => {
    isMounted.current = true;
    return () => {
      isMounted.current = false;
    };
  }, []);
  const send = (input: object) => call(route, input as Input<R>, { headers: options.headers });
  return useMutation<Output<R>, ApiError, Input<R>>({
    mutationFn: (input) =>
      sendRebasing(send, { route, input: input as Record<string, unknown>, merging: options, ask }),
    async onSuccess(output, input) {
      if (options.success) toast.success(options.success);
      await options.onSuccess?.(output, input);
    },
    onError({ problem }) {
      const fault = problem.errors?.find(({ message }) => !problem.cause.includes(message));
      if (!options.quiet || !isMounted.current)
        toast.error(problem.cause, { description: problem.fix ?? fault?.message });
    },
    // The button stays busy until the screen is fresh, unless some read is slow.
    onSettled: () =>
      options.refresh === false ||
      Promise.race([queries.invalidateQueries(), new Promise((done) => setTimeout(done, LONGEST_REFRESH_MS))]),
  });
}
