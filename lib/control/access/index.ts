export * from './account-operations';
export * from './key-operations';
export { forgetOldLogins } from './login';
export * from './member-operations';
