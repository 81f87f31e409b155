import { Prisma } from '@/lib/adapters/database/client';

/** The condition for the turns or rollups of a definition's prompts, which by default are all. */
export const ofPrompts = (prompts: string[] | undefined) =>
  prompts ? Prisma.sql`prompt = ANY(${prompts})` : Prisma.sql`true`;
