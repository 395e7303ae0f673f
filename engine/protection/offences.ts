// The offences that do not depend on a host. Each completes "it would …".
export const TOUCHES_DATA = "touch Countersign's data";
export const TOUCHES_BADGE = 'touch a badge';
export const TOUCHES_KEYCHAIN = 'touch the keychain';
export const TOUCHES_PROCESS = "touch Countersign's process";
export const ANSWERS_CARD = 'answer a notification';
export const HIDES_AGENTS = 'change the record of which agents are running';
