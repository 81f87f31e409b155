import type { Mail, NotificationText } from '@/lib/domain/notifications/topics';
import type { Delivery, Endpoint } from '../webhooks/deliver';

const LOOPBACK = ['localhost', '127.0.0.1', '::1'];

/** Sends plain text, so that nothing in it is markup. It never rejects. */
export async function sendEmail(
  { url, secret }: Endpoint,
  { user, from, to }: Mail,
  { id, title, body, link }: NotificationText & { id: string },
  timeoutMs: number,
): Promise<Delivery> {
  // Once bundled, a CommonJS library that is loaded late has only its default export.
  const { default: mailer } = await import('nodemailer');
  const { protocol, hostname, port } = new URL(url);
  const host = hostname.replace(/^\[|\]$/g, '');
  const transport = mailer.createTransport({
    host,
    port: Number(port) || undefined,
    secure: protocol === 'smtps:',
    // A password never crosses a network in the clear.
    requireTLS: Boolean(user) && !LOOPBACK.includes(host),
    auth: user ? { user, pass: secret } : undefined,
    connectionTimeout: timeoutMs,
    greetingTimeout: timeoutMs,
    socketTimeout: timeoutMs,
  });
  try {
    const messageId = `<${id}@${from.split('@').at(-1)}>`;
    await transport.sendMail({ from, to: [...new Set(to)], subject: title, text: `${body}\n\n${link}`, messageId });
    return { state: 'done', result: null };
  } catch (error) {
    const { code, responseCode } = error as { code?: string; responseCode?: number };
    const said = [code, responseCode].filter(Boolean).join(' ');
    const why =
      code === 'EAUTH'
        ? {
            en: `The mail server refused the user or password (${said}).`,
            zh: `邮件服务器拒绝了用户名或密码（${said}）。`,
          }
        : responseCode
          ? { en: `The mail server refused the message (${said}).`, zh: `邮件服务器拒收了邮件（${said}）。` }
          : {
              en: `The mail server could not be reached (${said}). Check its address, port and certificate.`,
              zh: `无法连接邮件服务器（${said}），请检查地址、端口和证书。`,
            };
    return { state: 'failed', error: why, transient: !responseCode || responseCode < 500 };
  }
}
