export { askingProfile } from '../protocol/caller.ts';
