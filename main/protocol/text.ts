// How every client words what it shows. The gate uses the same functions, so that the two never differ.
export { DAY, HOUR, MINUTE, SECOND } from '../../engine/durations.ts';
export { ago, roughDuration } from '../../engine/text/ago.ts';
export { formatBytes } from '../../engine/text/bytes.ts';
export { listOf } from '../../engine/text/list.ts';
export { formatMoney } from '../../engine/text/money.ts';
export { suggest } from '../../engine/text/suggest.ts';
export {
  clip,
  HIDDEN_CHARACTERS,
  plural,
  visible,
  visibleJson,
  visibleLines,
} from '../../engine/text/visible.ts';
export { formatProblem, type Problem } from '../../engine/text/problem.ts';
export { splitWords } from '../../engine/text/words.ts';
export { decodeText } from '../../engine/text/decode.ts';
