export { useApi, useList, useRead, useWrite } from './hooks';
export { ApiError } from './request';
export type { Input, Item, Output } from './routes';
export { useMay, useMe } from './session';
export { hrefTo, useRouteId, useUrlState } from './url';
