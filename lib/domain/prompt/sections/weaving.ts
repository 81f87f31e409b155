export const weavingFields = {};
