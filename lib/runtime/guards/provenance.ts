import type { SourcedMessage } from '@/lib/domain/conversation/message';

/** Only what the customer really said, and what we really sent, is history. */
export const entersHistory = ({ source = 'raw' }: SourcedMessage): boolean => source === 'raw';
