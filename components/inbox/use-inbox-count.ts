import { useRead } from '../api';

export function useInboxCount() {
  const { data } = useRead('GET /inbox', {}, { everyMs: 20_000 });
  return data ? data.actions + data.replies + data.alerts : 0;
}
