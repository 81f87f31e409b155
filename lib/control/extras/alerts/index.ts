export { watchAlerts } from './check';
export * from './operations';
export { notifyOfReleases } from './release-events';
export { getHealthChanges, getHealthReport } from './report';
export { sendWeeklyReports } from './report-message';
