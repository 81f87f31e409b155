export const safetyFields = {};
