export const corporaFields = {};
