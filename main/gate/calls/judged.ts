export type { Badge } from '../ports.ts';
export { neededClaim } from './call-state.ts';
