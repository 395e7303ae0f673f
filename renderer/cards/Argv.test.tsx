import { renderToStaticMarkup } from 'react-dom/server';
import { expect, test } from 'vitest';
import { Argv } from './Argv.tsx';

test('an argument that is empty, or holds a space, a quote or a hidden character, is quoted', () => {
  const markup = renderToStaticMarkup(<Argv argv={['--pair', 'a --yes', '', '"x"', 'a\u202eb']} />);
  const shown = [...markup.matchAll(/<li>(.*?)<\/li>/g)].map(([, text]) => text.replaceAll('&quot;', '"'));
  expect(shown).toEqual(['--pair', '"a --yes"', '""', '"\\"x\\""', '"a\\u202eb"']);
});
