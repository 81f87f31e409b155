import type { Routes } from '../call/call';

export const responsesRoutes: Routes = {};
