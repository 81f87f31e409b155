import { expect, test } from 'vitest';
import { addressesIn } from './claims';

const ADDRESS = 'li@corp.example';
const PERSONAL = '9188040d-6c67-4c5b-b112-36a304b66dad';
const issuerOf = (tenant: string) => `https://login.microsoftonline.com/${tenant}/v2.0`;
const [OWN, SHARED, CUSTOMERS] = [issuerOf('t1'), issuerOf('{tenantid}'), 'https://t1.ciamlogin.com/t1/v2.0'];
const STAFF = { iss: OWN, tid: 't1', oid: 'o1', preferred_username: ADDRESS, email: ADDRESS };

test.each([
  ["the tenant's own staff", OWN, {}, true],
  ['a v1.0 token', OWN, { preferred_username: undefined, upn: ADDRESS }, true],
  ["anybody under `common`, whatever their tenant's admin typed", SHARED, {}, false],
  ['a verified domain under `common`', SHARED, { xms_edov: '1' }, true],
  ['a personal account', issuerOf(PERSONAL), { iss: issuerOf(PERSONAL), tid: PERSONAL }, false],
  ['a tenant for customers', CUSTOMERS, { iss: CUSTOMERS }, false],
  ['an address that is said to be unverified', OWN, { email_verified: false, xms_edov: true }, false],
  ['the same, as text', OWN, { email_verified: 'false' }, false],
  ['a sign-in name beside an unverified address', OWN, { email: 'li@else.example', xms_edov: false }, true],
  ["another provider's user name", OWN, { tid: undefined, oid: undefined }, false],
  ['an address with a space', SHARED, { email: ` ${ADDRESS}`, email_verified: true }, false],
  ['a list for an address', SHARED, { email: [ADDRESS], email_verified: true }, false],
])('%s', (_, issuer, claims, isVouched) => {
  expect(addressesIn({ ...STAFF, ...claims }, issuer).vouched).toEqual(isVouched ? [ADDRESS] : []);
});
