export const actionsFields = {};
