import type { Locale } from '@/lib/domain/wording';
import { ApiError, request } from '../api/request';

/** next-auth's own form posts. Its React client would hide a refusal's reason, such as the rate limit. */
async function post(path: string, locale: Locale, fields: Record<string, string> = {}) {
  const { csrfToken } = await request('/api/auth/csrf', locale, {});
  const body = new URLSearchParams({ ...fields, csrfToken, json: 'true' });
  return request(`/api/auth/${path}`, locale, { method: 'POST', body });
}

const WRONG = { en: 'The email or the password is wrong.', zh: '邮箱或密码不正确。' };

/** `link`: the single sign-on that was just refused is to stand for this password from now on. */
type Account = { email: string; password: string; link?: boolean };

export async function submitLogin({ email, password, link = false }: Account, locale: Locale) {
  await post('callback/credentials', locale, { email, password, link: String(link) }).catch((error) => {
    if (error.problem?.status !== 401) throw error;
    throw new ApiError({ status: 401, code: 'wrong_login', cause: WRONG[locale] });
  });
}

/** Loads `destination` afresh, so that nothing read as somebody else remains. */
export async function logInAndOpen(account: Account, locale: Locale, destination = '/') {
  await submitLogin(account, locale);
  const url = URL.canParse(destination, location.origin) && new URL(destination, location.origin);
  location.replace(url && url.origin === location.origin ? url : '/');
}

export async function openSingleSignOn(locale: Locale, callbackUrl: string) {
  location.assign((await post('signin/sso', locale, { callbackUrl })).url);
}

export async function signOut(locale: Locale) {
  await post('signout', locale);
  location.assign('/login');
}

/** The login page, which then leads back here. */
export function openLogin() {
  const here = location.pathname + location.search;
  location.replace(here === '/' ? '/login' : `/login?${new URLSearchParams({ next: here })}`);
}
