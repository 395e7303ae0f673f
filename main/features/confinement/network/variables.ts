// The variables that send a program's requests to a proxy.
import type { VariableChanges } from '../../../../engine/confinement/variables.ts';

/** Programs differ in which case they read. */
const inBothCases = (name: string, value?: string): VariableChanges => ({
  [name]: value,
  [name.toUpperCase()]: value,
});

/** `direct` are the hosts that programs contact without it. */
export function proxyVariables(port: number, direct: string[]): VariableChanges {
  const proxy = `http://127.0.0.1:${port}`;
  return {
    ...inBothCases('http_proxy', proxy),
    ...inBothCases('https_proxy', proxy),
    ...inBothCases('all_proxy'),
    ...inBothCases('no_proxy', direct.length > 0 ? direct.join(',') : undefined),
    NODE_USE_ENV_PROXY: '1',
  };
}
