import type { Transaction } from '@/lib/adapters/database/client';
import type { Provider as Stored } from '@/lib/adapters/database/generated/client';
import { PRACTICE } from '@/lib/adapters/providers/practice';
import { remoteProvider } from '@/lib/adapters/providers/remote';
import type { Secrets } from '@/lib/adapters/secrets';
import type { ChatMessage } from '@/lib/domain/conversation/message';
import { Problem } from '@/lib/domain/problem';
import { type FailureKind, ModelFailure } from '@/lib/runtime/model/failure';
import type { Provider } from '@/lib/runtime/ports/models';
import { withSealedReasoning } from './sealed-reasoning';

export const TEST_MESSAGES: ChatMessage[] = [{ role: 'user', content: 'Reply with the word OK.' }];

/** A key opens only for the address that it was entered for, even if the row is edited. */
export const keyBinding = ({ project, id, baseUrl }: Pick<Stored, 'project' | 'id' | 'baseUrl'>) =>
  JSON.stringify(['provider', project, id, baseUrl]);

export function failingProvider(reason: string, kind: FailureKind = 'not_configured'): Provider {
  const refuse = () => Promise.reject(new ModelFailure(kind, reason));
  return { complete: refuse, embed: refuse, passEmbeddings: refuse, listModels: refuse };
}

/** One whose key cannot be opened fails its own calls, and leaves the others serving. */
export function connectProvider(stored: Stored, secrets: Secrets): Provider {
  try {
    const apiKey = stored.sealedKey ? secrets.open(stored.sealedKey, keyBinding(stored)) : '';
    const provider = remoteProvider({ kind: stored.kind, baseUrl: stored.baseUrl, apiKey });
    return withSealedReasoning(provider, secrets, stored.project);
  } catch (error) {
    if (error instanceof Problem) return failingProvider(error.message);
    throw error;
  }
}

/** The ids that a prompt's model may start with. */
export async function knownProviders(db: Pick<Transaction, 'provider'>, project: string): Promise<string[]> {
  const stored = await db.provider.findMany({ where: { project }, select: { id: true }, orderBy: { id: 'asc' } });
  return [...stored.map(({ id }) => id), PRACTICE];
}
