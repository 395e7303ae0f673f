export const HOST_PROMPT = 'hermes_approval';
