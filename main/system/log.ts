import { messageOf } from '../../engine/errors.ts';

/** For a failure in the background, where there is no caller to tell. */
export const logError = (error: unknown): void => console.error(messageOf(error));
