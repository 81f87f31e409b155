import { usePathname, useSearchParams } from 'next/navigation';

/** The page of one thing, whatever its id holds. */
export const hrefTo = (list: `/${string}`, id: string) => `${list}/${encodeURIComponent(id)}`;

/** The id at the end of the address, decoded exactly once. */
export const useRouteId = () => decodeURIComponent(usePathname().split('/').at(-1) ?? '');

/** Filters kept in the address, so that a link shows a colleague the same view. Defaults stay out of it. */
export function useUrlState<State extends Record<string, string>>(defaults: State) {
  const search = useSearchParams();
  const state = Object.fromEntries(Object.entries(defaults).map(([name, value]) => [name, search.get(name) ?? value]));
  function update(changes: Partial<State>) {
    const url = new URL(location.href);
    for (const [name, value] of Object.entries(changes)) {
      if (value === undefined || value === defaults[name]) url.searchParams.delete(name);
      else url.searchParams.set(name, value);
    }
    history.replaceState(null, '', url);
  }
  return [state as State, update] as const;
}
