export * from './account-operations';
export { forgetOldLogins } from './login';
export * from './member-operations';
