import { hash } from 'node:crypto';
import type { Address } from '../ports/conversations';

/** A short key for any JSON values, however long or odd their text. */
export const hashKey = (...parts: unknown[]) => hash('sha256', JSON.stringify(parts), 'base64url');

export const keyOfAddress = ({ project, environment, user, conversation }: Address) =>
  hashKey(project, environment, user, conversation);
