import type { Bundle } from '@/lib/domain/bundle/bundle';
import { Problem } from '@/lib/domain/problem';
import { type Exchange, type Grade, gradeMessages, judgeOf, readGrade } from '@/lib/domain/sandbox/grade';
import { sideSettings } from '@/lib/runtime/model/turn-models';
import type { Models } from '@/lib/runtime/ports/models';
import { withoutForgeries } from '@/lib/runtime/weave/tags';

/** `bundle` names the judge. */
type Grading = { project: string; bundle: Bundle; rubric?: string };

/** No grade means "not measured": there is no judge, it failed, or its answer could not be read. */
export async function gradeReply(
  models: Models,
  { project, bundle, rubric }: Grading,
  exchange: Exchange,
): Promise<{ grade?: Grade; cost?: number }> {
  const judge = judgeOf(bundle.prompt);
  if (!judge) return {};
  try {
    const { text, cost } = await models.call({
      project,
      scenario: 'judge',
      bundle: bundle.fingerprint,
      settings: sideSettings(bundle.prompt, judge),
      messages: gradeMessages(exchange, rubric).map(withoutForgeries),
      parameters: {},
      simulated: true,
    });
    return { grade: readGrade(text), cost };
  } catch (error) {
    if (error instanceof Problem) return {};
    throw error;
  }
}
