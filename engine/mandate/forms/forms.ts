// A form is a command with a slot where honest runs differ, such as `git add <paths>`. A footprint keeps the forms of
// each command, and a `$` rule that spells one allows every command of that form.
import { browserForms } from './browser.ts';
import { checkForms } from './checks.ts';
import { ghForms } from './gh.ts';
import { gitForms } from './git.ts';
import type { FormReader, FormSubject } from './operands.ts';

const READERS = new Map<string, FormReader>([
  ['git', gitForms],
  ['gh', ghForms],
  ['agent-browser', browserForms],
]);

export function formsOf(subject: FormSubject): string[] {
  return (READERS.get(subject.argv[0] ?? '') ?? checkForms)(subject);
}

interface Slot {
  /** What it stands for, as words that follow "for". */
  note: string;
  /** It is proposed `always`, where the job's runs have `varied`, or for a job that `studies` or `edits` code. */
  when: 'always' | 'varied' | 'studies' | 'edits';
  risk?: string;
}

const lookingAt = (what: string): Slot => ({ note: `looking at this repository's ${what}`, when: 'varied' });
const SENDS_FORMS = 'Can follow links and send forms to any host.';

const SLOTS: Record<string, Slot> = {
  '<paths>': { note: 'any files in this folder but credentials', when: 'varied' },
  '<text>': { note: 'any message', when: 'always' },
  'body=<text>': { note: 'a comment with any text', when: 'always' },
  '<history>': {
    note: 'looking at any commit, change or tracked file',
    when: 'studies',
    risk: 'Shows whatever was ever committed, even a credential.',
  },
  '<tests>': { note: "any of the project's tests", when: 'varied' },
  '<checks>': {
    note: 'testing, checking, formatting and building the project',
    when: 'edits',
    risk: 'Runs code that the job may change.',
  },
  '<sources>': { note: "any of the project's source files or packages", when: 'varied' },
  '<pull-requests>': lookingAt('pull requests, with their changes, comments and checks'),
  '<issues>': lookingAt('issues, labels and milestones'),
  '<runs>': lookingAt('workflow runs, without their logs'),
  '<releases>': lookingAt('releases and tags'),
  '<commits>': lookingAt('commits and branches'),
  '<page>': { note: 'reading and scrolling the page that is open', when: 'always' },
  '<address>': { note: 'any address that the host rules allow', when: 'always' },
  '<element>': { note: 'any element of the open page', when: 'varied', risk: SENDS_FORMS },
  '@e<n>': { note: 'any element that a snapshot has numbered', when: 'always', risk: SENDS_FORMS },
  '<key>': { note: 'Enter, Tab and the keys that move about a page', when: 'varied', risk: SENDS_FORMS },
};

/** The first slot in a form, or in a rule that spells one. */
export function slotIn(text: string): Slot | undefined {
  const name = text.split(' ').find((word) => Object.hasOwn(SLOTS, word));
  return name === undefined ? undefined : SLOTS[name];
}
