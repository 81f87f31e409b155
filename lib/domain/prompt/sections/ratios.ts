export const ratiosFields = {};
