// The names that a company and its roles get in its host and in Arcade, which take only a-z, 0-9 and dashes.
import transliterate from '@sindresorhus/transliterate';
import { sha256 } from '../hashes.ts';

/**
 * What becomes of letters outside the Latin alphabet. A company keeps the way that it was founded with, because its
 * profiles, board and Arcade users bear those names.
 */
export type Naming = 'dropped' | 'transliterated';

const LONGEST_SLUG = 32;
/** A profile's name joins two slugs, and this keeps it within the limit of such a name. */
const LONGEST_TRANSLITERATION = 24;
const DIGEST_LENGTH = 6;
const OTHER_LETTER = /[^\P{L}\p{sc=Latin}\p{sc=Common}]/u;

const dashed = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-|-$/g, '');

/** `fallback` stands in for a name of which nothing can be spelt. */
export function slugOf(name: string, naming: Naming, fallback = 'company'): string {
  const text = name.normalize();
  if (naming === 'dropped' || !OTHER_LETTER.test(text))
    return dashed(text).slice(0, LONGEST_SLUG) || 'company';
  const spelt = transliterate(text.toLowerCase());
  const slug = dashed(spelt);
  if (slug && slug.length <= LONGEST_TRANSLITERATION && !OTHER_LETTER.test(spelt)) return slug;
  // Some of the name is lost, so a digest keeps it apart from others.
  const start = dashed(slug.slice(0, LONGEST_TRANSLITERATION - DIGEST_LENGTH - 1)) || fallback;
  return `${start}-${sha256(text.toLowerCase()).slice(0, DIGEST_LENGTH)}`;
}

export const roleNameOf = (name: string, naming: Naming): string =>
  slugOf(name, naming, 'role').replaceAll('-', '_');

/** Whether the slug says nothing of the company's name. */
export const isNameless = (slug: string): boolean => /^company(?:-[\da-f]{6})?$/.test(slug);
