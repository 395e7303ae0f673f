// What words mean in the name of a tool or of a library's method, beyond the catalog's vocabulary.
import { DESTROYING, DRAFTING, PLAIN_READING, READING, SHIPPING, words } from '../../catalog/vocabulary.ts';

/** They change nothing that anyone else would see, though the catalog counts some of them as writing. */
export const QUIET = PLAIN_READING.union(READING).union(
  words(`
    draft generate convert format crawl clone annotate categorize
    resolve extract parse render translate transcribe navigate wait watch poll think ask research map load head
    select simulate test verify ping suggest recommend detect lint plan open connect authenticate login
  `),
);

export const DESTRUCTIVE = DESTROYING.union(
  words('drop flush flushall flushdb prune trash empty expunge del rm unlink forget redact teardown'),
);

const ACTING = DRAFTING.difference(QUIET)
  .union(SHIPPING)
  .union(DESTRUCTIVE)
  .union(
    words(`
    apply scale provision retry reboot shutdown pause resume fork commit revert react retract
    transition dismiss lock pin star
    subscribe join leave register enroll import sync migrate confirm complete initiate mint stake bridge
    dm email mail say call turn toggle alter rebase acknowledge escalate request
    activate mute renew remind deliver detach disassociate resize extend allocate
    replicate record report adjust undo snooze invalidate demote halt end setup customize exclude increment
    decrement drain cordon evict hide bid wire checkout rsvp upvote downvote reimburse exercise fulfill rebuild
  `),
  );

/** `unpin` and `redeploy` act, as `pin` and `deploy` do. */
export const isActing = (word: string): boolean =>
  ACTING.has(word) || ACTING.has(word.replace(/^(?:un|re|de)/, ''));

/** They are things as well as actions, so any plainer action in the name comes before them. */
export const ALSO_NOUNS = words(`
  issue release order comment post run trigger label tag link book schedule block transfer charge refund payout
  trade deposit purchase reply tweet share vote invite merge push deploy archive patch copy place capture sign swap
  commit fork pin star lock email mail dm call request import sync transition broadcast dispatch like change bridge
  stake scale draft map plan test format trash empty start stop complete duplicate load head open watch record report
  access end setup bid wire checkout
`);

/** At the end of a name that has no plainer action, they make it a read: `issue_read`, `order_history`. */
export const READ_ENDINGS = READING.union(
  words('info detail details history log logs stats summary overview metrics diff url id'),
);

/** They say only that something is done, so an input such as `action` or `sql` is asked what. */
export const VAGUE = words('manage execute exec run invoke call request write apply');

/** Opening or resolving one of these is seen by others, as opening a file or resolving a name is not. */
export const SHARED_THINGS = words(
  'issue ticket pull pr thread comment incident alert conversation order position',
);

/** The actions that carry words to someone. */
export const SENDING = words('send resend post forward broadcast notify dm say reply respond email mail');

/** Taking one of these off something destroys nothing. */
export const ATTACHMENTS = words(
  'label tag reaction assignee reviewer watcher follower star pin like bookmark',
);

export const PREPOSITIONS = words('to for from in on with by of at into as via');

/** A server with one of these in its name works on this machine, or only looks things up. */
export const LOCAL_SERVERS = words(`
  filesystem fs file files local memory mem knowledge think thinking sequential sequentialthinking reasoning
  todo todos taskmaster scratchpad context docs documentation deepwiki fetch time calculator math
  browser playwright puppeteer chrome chromium firefox devtools selenium preview screenshot
  ide editor vscode jetbrains intellij xcode xcodebuild xcodebuildmcp simulator lsp serena eslint repomix
  git shell bash terminal commander tmux jupyter notebook repl python sandbox sqlite duckdb obsidian blender docker
`);

/** Deleting one of these loses data even on a local server, since no path says where it is kept. */
export const STORES = words('table database volume vault');

/** With one of these beside it, such a word names a service after all: `google_docs`. */
export const VENDORS = words('google microsoft ms aws azure cloud remote lark feishu zoho');

/** These reach others even from a local server: `git_push`. */
export const ALWAYS_OUTWARD = words('push publish deploy pay purchase buy tweet');

/** A command that is given to a tool with one of these in its name runs on another machine. */
export const ELSEWHERE = words('ssh remote pod pods vm instance droplet ssm kubernetes k8s');

/** Names that a capital first letter does not spell. */
export const SPELLINGS = new Map(
  `GitHub GitLab PayPal LinkedIn YouTube HubSpot WhatsApp PagerDuty ClickUp MongoDB MySQL PostgreSQL BigQuery
     DigitalOcean SendGrid WordPress QuickBooks OneDrive SharePoint iMessage AWS GCP SSH SQL DNS SMS API URL PR DM S3 EC2`
    .split(/\s+/)
    .map((name) => [name.toLowerCase(), name]),
);
