import type { Item } from '@/components/api';

/** Who opened a release and why, by which people tell rivals apart. */
export const caseFor = ({ openedBy, note }: Item<'GET /releases'>) => [openedBy.name, note].filter(Boolean).join(' · ');
