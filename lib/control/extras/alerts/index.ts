export { watchAlerts } from './check';
export * from './operations';
export { notifyOfReleases } from './release-events';
export { getHealthReport, sendWeeklyReports } from './report';
