// A package manager keeps its settings and its tokens in one file. A confined command is shown the settings alone.
import { parse, stringify } from 'yaml';
import { nameOf } from '../effects/paths.ts';
import { findSecrets } from '../secrets/find.ts';
import { tableOf } from '../table.ts';

const SECRET_NAME = /auth(?!or)|token|pass|secret|key|otp|cert$/i;

/** Undefined if a secret may be left in it. */
function withoutSecret(name: string, value: string): string | undefined {
  const plain = value.replace(/\/\/[^/\s]*@/g, '//');
  return SECRET_NAME.test(name) || findSecrets(plain).length > 0 ? undefined : plain;
}

/** Comments go too, since an old token is often kept in one. */
const iniSettings = (text: string): string =>
  [...text.matchAll(/^[ \t]*([@\w][^\s=]*)[ \t]*=(.*)$/gm)]
    .flatMap(([, name = '', value = '']) => {
      const kept = withoutSecret(name, value.replace(/\s[#;].*/, ''));
      return kept === undefined ? [] : `${name}=${kept}\n`;
    })
    .join('');

const yamlSettings = (text: string): string =>
  stringify(
    parse(
      text,
      (name, value) => {
        if (SECRET_NAME.test(String(name))) return undefined;
        return typeof value === 'string' ? withoutSecret('', value) : value;
      },
      { logLevel: 'silent' },
    ) ?? {},
  );

const READERS = tableOf({ '.npmrc': iniSettings, '.yarnrc.yml': yamlSettings });

/** Undefined for any other file, which is hidden whole. */
export const settingsReaderFor = (path: string): ((text: string) => string) | undefined =>
  READERS.get(nameOf(path));
