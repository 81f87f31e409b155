export const outputFields = {};
