export const routingFields = {};
