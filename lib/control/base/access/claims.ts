import { Email } from '@/lib/domain/access/account';

/** What an ID token or the userinfo endpoint says about a person. */
export type Claims = Record<string, unknown>;

const PERSONAL_ACCOUNTS = '9188040d-6c67-4c5b-b112-36a304b66dad';
/** Entra's tenants for customers, who sign themselves up and may choose a user name. */
const CUSTOMER_TENANT = /\.(ciamlogin|b2clogin)\.(com|cn)\//;

const isTrue = (claim: unknown) => /^(true|1)$/i.test(String(claim));
const isFalse = (claim: unknown) => /^(false|0)$/i.test(String(claim));
const isEntra = ({ tid, oid }: Claims) => typeof tid === 'string' && typeof oid === 'string';

/** Only as it is written: a space or a Kelvin sign must not turn one address into another. */
function addressOf(claim: unknown) {
  const { data } = Email.safeParse(claim);
  return data && claim === String(claim).trim().normalize('NFKC') ? data : undefined;
}

/**
 * Only a tenant's admins set the sign-in name of its own staff, and only in a domain that the tenant has verified. A
 * guest's name comes from elsewhere. So does everybody's under an issuer that all tenants share, such as `common`,
 * whose tokens name another issuer than its discovery document does.
 */
function isEntraStaff(claims: Claims, issuer: string) {
  const { iss, tid, idp = iss, acct } = claims;
  const isGuest = isTrue(acct) || (idp !== iss && !String(idp).includes(`/${tid}/`));
  return isEntra(claims) && iss === issuer && tid !== PERSONAL_ACCOUNTS && !CUSTOMER_TENANT.test(issuer) && !isGuest;
}

/** The addresses that the provider vouches for, and the one that the person goes by, which anybody may have typed. */
export function addressesIn(claims: Claims, issuer: string) {
  const [email, username] = [claims.email, claims.preferred_username ?? claims.upn].map(addressOf);
  const verified = claims.email_verified ?? claims.xms_edov;
  const isDisowned = username === email && isFalse(verified);
  const vouched = [isTrue(verified) && email, isEntraStaff(claims, issuer) && !isDisowned && username];
  return { vouched: vouched.filter((address) => typeof address === 'string'), claimed: email ?? username };
}

/** A provider may keep `email_verified` for its userinfo endpoint, as Okta does. Entra has it in neither place. */
export const needsUserinfo = (claims: Claims) => !isEntra(claims) && !(claims.email && 'email_verified' in claims);
