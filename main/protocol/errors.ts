export { messageOf, Refusal } from '../../engine/errors.ts';
