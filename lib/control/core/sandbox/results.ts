import type { Transaction } from '@/lib/adapters/database/client';
import type { Prisma } from '@/lib/adapters/database/generated/client';
import { type BundleAnswer, MOST_ATTEMPTS } from '@/lib/domain/sandbox/answer';
import { checkAnswer } from '@/lib/domain/sandbox/checks';
import type { Question } from '@/lib/domain/sandbox/question';

/** The side under which an answer is stored. Asking 0 is the first. */
export const sideOf = (side: string, asking: number) => (asking ? `${side}.${asking}` : side);

/** Questions with their answers, checked. */
export async function readResults(
  db: Transaction,
  query: Pick<Prisma.SandboxCaseFindManyArgs, 'where' | 'orderBy' | 'take'>,
) {
  const rows = await db.sandboxCase.findMany({ ...query, include: { answers: true } });
  const schemas = new Map();
  return rows.flatMap(({ answers, ...row }) => {
    const question: Question = JSON.parse(row.question);
    const [first, ...again] = Array.from({ length: MOST_ATTEMPTS }, (_, asking) => {
      const [candidate, live] = ['candidate', 'live'].map((wanted) => {
        const stored = answers.find(({ side }) => side === sideOf(wanted, asking));
        const answer: BundleAnswer | undefined = stored && JSON.parse(stored.answer);
        return answer && { ...answer, ...checkAnswer(question, answer, schemas), reused: stored?.reused };
      });
      return candidate ? [{ candidate, live }] : [];
    }).flat();
    return first ? [{ ...row, question, ...first, again }] : [];
  });
}
