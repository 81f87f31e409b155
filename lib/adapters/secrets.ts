import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { Problem } from '@/lib/domain/problem';

const IV_BYTES = 12;
const TAG_BYTES = 16;

export type Secrets = ReturnType<typeof createSecrets>;

export function createSecrets(master: string) {
  const derive = (purpose: string) => Buffer.from(hkdfSync('sha256', master, 'reins', purpose, 32));
  const key = derive('storage');
  return {
    login: derive('login').toString('base64'),

    /** Encrypts for storage. It opens only with the same `boundTo`, such as the address that a key belongs to. */
    seal(text: string, boundTo: string): string {
      const iv = randomBytes(IV_BYTES);
      const cipher = createCipheriv('aes-256-gcm', key, iv).setAAD(Buffer.from(boundTo));
      return Buffer.concat([iv, cipher.update(text), cipher.final(), cipher.getAuthTag()]).toString('base64');
    },

    open(sealed: string, boundTo: string): string {
      const bytes = Buffer.from(sealed, 'base64');
      try {
        const cipher = createDecipheriv('aes-256-gcm', key, bytes.subarray(0, IV_BYTES));
        cipher.setAAD(Buffer.from(boundTo)).setAuthTag(bytes.subarray(-TAG_BYTES));
        return Buffer.concat([cipher.update(bytes.subarray(IV_BYTES, -TAG_BYTES)), cipher.final()]).toString();
      } catch {
        throw new Problem(503, 'secret_changed', {
          cause: {
            en: 'A stored key was encrypted with another REINS_SECRET.',
            zh: '已保存的密钥是用另一个 REINS_SECRET 加密的。',
          },
          fix: {
            en: 'Restore that secret, or enter the key again.',
            zh: '请恢复原来的 REINS_SECRET，或重新填写密钥。',
          },
        });
      }
    },

    tryOpen(sealed: string, boundTo: string): string | undefined {
      try {
        return this.open(sealed, boundTo);
      } catch {
        return undefined;
      }
    },

    opens(sealed: string, boundTo: string): boolean {
      return this.tryOpen(sealed, boundTo) !== undefined;
    },
  };
}

/** The secret kept in the data folder, made on first use. */
export function storedSecret(folder: string): string {
  const file = path.join(folder, 'secret');
  if (!fs.existsSync(file)) {
    // Linked into place, so that the file is whole or absent, and the first of two starts wins.
    const draft = `${file}.${process.pid}`;
    fs.writeFileSync(draft, randomBytes(32).toString('base64url'), { mode: 0o600, flush: true });
    try {
      fs.linkSync(draft, file);
    } catch (error) {
      if (!fs.existsSync(file)) throw error;
    } finally {
      fs.rmSync(draft);
    }
  }
  return fs.readFileSync(file, 'utf8').trim();
}
