import { hash } from 'node:crypto';
import canonicalize from 'canonicalize';

/** Part of every fingerprint, so that a later change of format cannot collide with this one. */
const FORMAT = 1;

/** SHA-256 over the kind, the format and the canonical JSON (RFC 8785) of the content. */
export const fingerprint = (kind: string, content: unknown): string =>
  hash('sha256', `${kind}\n${FORMAT}\n${canonicalize(content)}`);
