export const inputFields = {};
