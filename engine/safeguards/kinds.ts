// The six safeguards. Their keys are fixed, because policies and receipts store them.

export const SAFEGUARDS = [
  'publishes',
  'destroys',
  'discards_work',
  'reads_credentials',
  'runs_downloads',
  'changes_machine',
] as const;
export type Safeguard = (typeof SAFEGUARDS)[number];

export const SETTINGS = ['allow', 'card', 'deny'] as const;
export type Setting = (typeof SETTINGS)[number];

/** `title` completes "a call that …", once its first letter is lowered. */
export const SAFEGUARD_WORDS: Record<Safeguard, { title: string; examples: string }> = {
  publishes: {
    title: 'Publishes or acts elsewhere',
    examples: 'Pushes, releases, deploys, comments, messages, payments, and commands on other machines',
  },
  destroys: {
    title: 'Destroys files or data',
    examples: 'Existing files outside the project, databases, volumes and cloud resources',
  },
  discards_work: {
    title: 'Discards work',
    examples: 'Changes, stashes and branches that git cannot bring back',
  },
  reads_credentials: {
    title: 'Reads or sends credentials',
    examples: 'Private keys, .env files, cloud sign-ins and the keychain',
  },
  runs_downloads: {
    title: 'Runs downloaded code',
    examples: 'A script that is fetched and run in one go, or code that is disguised',
  },
  changes_machine: {
    title: 'Changes the machine',
    examples: 'sudo, start-up files, schedules, SSH keys and services',
  },
};
