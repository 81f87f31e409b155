import { createDecipheriv, hash, timingSafeEqual } from 'node:crypto';
import { XMLParser } from 'fast-xml-parser';
import { z } from 'zod';

export type CallbackKeys = { corpId: string; token: string; aesKey: string };

const BLOCK = 32;
const RANDOM_BYTES = 16;
const MESSAGE_AT = RANDOM_BYTES + 4;

function isSigned(token: string, query: URLSearchParams, ciphertext: string) {
  const parts = [token, query.get('timestamp') ?? '', query.get('nonce') ?? '', ciphertext];
  const expected = Buffer.from(hash('sha1', parts.sort().join('')));
  const given = Buffer.from(query.get('msg_signature') ?? '');
  return given.length === expected.length && timingSafeEqual(given, expected);
}

function decrypt({ aesKey, corpId }: CallbackKeys, ciphertext: string) {
  const key = Buffer.from(`${aesKey}=`, 'base64');
  const bytes = Buffer.from(ciphertext, 'base64');
  if (bytes.length < BLOCK || bytes.length % 16) return;
  // WeChat pads to 32 bytes, which Node's own unpadding refuses for half of all lengths.
  const cipher = createDecipheriv('aes-256-cbc', key, key.subarray(0, 16)).setAutoPadding(false);
  const plain = Buffer.concat([cipher.update(bytes), cipher.final()]);
  const padding = plain.readUInt8(plain.length - 1);
  const end = MESSAGE_AT + plain.readUInt32BE(RANDOM_BYTES);
  if (padding < 1 || padding > BLOCK || plain.subarray(end, -padding).toString() !== corpId) return;
  return plain.subarray(MESSAGE_AT, end).toString();
}

/** The message, if the signature holds and it was encrypted for this company. */
export const decryptCallback = (keys: CallbackKeys, query: URLSearchParams, ciphertext: string) =>
  isSigned(keys.token, query, ciphertext) ? decrypt(keys, ciphertext) : undefined;

const parser = new XMLParser({ processEntities: false, parseTagValue: false });
const Text = z.string().optional();
const Document = z.object({ xml: z.object({ Encrypt: Text, Event: Text, Token: Text, OpenKfId: Text }) });

function fieldsOf(xml: string) {
  if (/<!DOCTYPE/i.test(xml)) return;
  try {
    return Document.parse(parser.parse(xml)).xml;
  } catch {
    return;
  }
}

/** What a posted callback says, if it is genuine. It holds no message: only that an account has some to read. */
export function readCallback(keys: CallbackKeys, query: URLSearchParams, body: string) {
  const event = fieldsOf(decryptCallback(keys, query, fieldsOf(body)?.Encrypt ?? '') ?? '');
  return event && { hasMessages: event.Event === 'kf_msg_or_event', account: event.OpenKfId, token: event.Token };
}
