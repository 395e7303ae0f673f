// What a call does, as receipts, cards and explanations carry it.
export { SAFEGUARD_WORDS, SAFEGUARDS, type Safeguard } from '../../engine/safeguards/kinds.ts';
export {
  hazardsOf,
  isFileUse,
  type EffectReport,
  type Hazard,
  type PlainEffect,
} from '../../engine/safeguards/plain-effect.ts';
export { sentenceFor, shownPath } from '../../engine/safeguards/sentences.ts';
