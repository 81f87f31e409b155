import type { Transaction } from '@/lib/adapters/database/client';
import type { Prisma } from '@/lib/adapters/database/generated/client';
import type { Answer } from '@/lib/domain/sandbox/answer';
import { check } from '@/lib/domain/sandbox/checks';
import type { Question } from '@/lib/domain/sandbox/question';

/** Questions with their answers, checked. */
export async function readResults(
  db: Transaction,
  query: Pick<Prisma.SandboxCaseFindManyArgs, 'where' | 'orderBy' | 'take'>,
) {
  const rows = await db.sandboxCase.findMany({ ...query, include: { answers: true } });
  return rows.flatMap(({ answers, ...row }) => {
    const question: Question = JSON.parse(row.question);
    const [candidate, live] = ['candidate', 'live'].map((wanted) => {
      const stored = answers.find(({ side }) => side === wanted);
      const answer: Answer | undefined = stored && JSON.parse(stored.answer);
      return answer && { ...answer, ...check(question, answer), reused: stored?.reused };
    });
    return candidate ? [{ ...row, question, candidate, live }] : [];
  });
}
