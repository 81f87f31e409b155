export { watchAlerts } from './check';
export * from './operations';
export { tellReleases } from './release-events';
export { getHealthReport, sendWeeklyReports } from './report';
