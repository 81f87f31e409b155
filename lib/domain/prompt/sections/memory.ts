export const memoryFields = {};
