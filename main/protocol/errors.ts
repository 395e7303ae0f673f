// How a failure crosses a boundary. An `Error` survives none of them, so it travels as a value.
import { messageOf, Refusal, type ErrorCode } from '../../engine/errors.ts';

export { messageOf, Refusal, type ErrorCode };

export type Failure = Pick<Refusal, 'code' | 'message'>;

/** Anything but a `Refusal` is a fault of the gate's. */
export function failureOf(error: unknown): Failure {
  return { code: error instanceof Refusal ? error.code : 'gate_error', message: messageOf(error) };
}

export const refusalOf = ({ code, message }: Failure): Refusal => new Refusal(code, message);
