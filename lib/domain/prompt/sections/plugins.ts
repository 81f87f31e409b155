export const pluginsFields = {};
