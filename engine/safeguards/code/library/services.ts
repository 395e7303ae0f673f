// Calls of a package that speaks to a service. They are too many to list, so their words are read.
import type { Disk } from '../../../effects/disk.ts';
import { UNKNOWN } from '../../../effects/effects.ts';
import { setOf, tableOf } from '../../../table.ts';
import { isThisMachine } from '../../network/destination.ts';
import type { Hazard } from '../../plain-effect.ts';
import { deedOf } from '../../tools/deed.ts';
import { wordsIn } from '../../tools/name.ts';
import { sentenceOf } from '../../tools/sentence.ts';
import { lastPart, option, packageOf, type LibraryCall } from '../values.ts';

/** By the first part of the package's name. */
const SERVICES = tableOf({
  'boto3 botocore aioboto3 aws-sdk @aws-sdk Aws': 'AWS',
  'google googleapiclient googleapis @google-cloud gspread': 'Google',
  'azure @azure': 'Azure',
  'firebase_admin firebase-admin firebase': 'Firebase',
  'supabase @supabase': 'Supabase',
  'kubernetes @kubernetes': 'Kubernetes',
  cloudflare: 'Cloudflare',
  'digitalocean pydo': 'DigitalOcean',
  'github github3 ghapi octokit @octokit Octokit': 'GitHub',
  'gitlab @gitbeaker': 'GitLab',
  'jira atlassian': 'Atlassian',
  '@linear': 'Linear',
  'notion_client @notionhq': 'Notion',
  'pyairtable airtable': 'Airtable',
  'simple_salesforce jsforce': 'Salesforce',
  'hubspot @hubspot': 'HubSpot',
  'shopify @shopify': 'Shopify',
  'huggingface_hub @huggingface': 'Hugging Face',
  'slack slack_sdk slack_bolt @slack': 'Slack',
  discord: 'Discord',
  'telegram telebot telethon telegraf grammy node-telegram-bot-api': 'Telegram',
  'tweepy twitter-api-v2': 'X',
  praw: 'Reddit',
  mastodon: 'Mastodon',
  'atproto @atproto': 'Bluesky',
  twilio: 'Twilio',
  'sendgrid @sendgrid': 'SendGrid',
  'stripe Stripe': 'Stripe',
  'paypalrestsdk @paypal': 'PayPal',
  'ccxt alpaca alpaca_trade_api binance coinbase': 'an exchange',
  'web3 ethers viem solana @solana': 'a blockchain',
  'hvac node-vault': 'Vault',
  linode_api4: 'Linode',
  hcloud: 'Hetzner',
  todoist_api_python: 'Todoist',
  asana: 'Asana',
  trello: 'Trello',
  dropbox: 'Dropbox',
  'mailchimp_marketing @mailchimp': 'Mailchimp',
  'pinecone @pinecone-database': 'Pinecone',
  instagrapi: 'Instagram',
});
/** Parts of those packages that only ask a model, sign in or convert data. */
const NO_SERVICE =
  /^(?:google\.(?:generativeai|genai|protobuf|auth|oauth2|colab|adk)|@?azure\.(?:identity|ai|openai))\b/;
const MAILERS = setOf('smtplib aiosmtplib yagmail nodemailer resend postmark');
const REMOTE_SHELLS = setOf('paramiko fabric asyncssh ssh2 node-ssh ftplib');
/** Lists, text and streams have methods of these names too, and a service's answers are made of those. */
const PLAIN_METHODS = setOf(
  'append add push configure replace copy clear close start stop write execute run call apply request sign',
);
/** Making or setting one of these sends nothing. */
const CLIENT_PARTS = setOf(
  'client session transport engine connection pool config context url credentials signer wallet app header headers mode timeout proxy',
);

/** The steps of a query, which do not name the thing that the next one acts on. */
const QUERY_STEP =
  /^(?:from_?|all|filter|where|select|insert|upsert|update|delete|n?eq|in_?|match|limit|table)\(\)$/;
/** These act in the world whichever package they come from. */
const SENDS_ANYWHERE = /^(?:send_?(?:e?mail|sms|invoice|payment|(?:raw_?)?transaction|tweet)|push_to_hub)$/i;

/** The words of the method's name, after those of the thing that it belongs to: `stripe.Refund.create`. */
function wordsOfCall(name: string): string[] {
  const [method = '', owner = ''] = name.split('.').slice(1).reverse();
  const own = wordsIn(method.replace(/Command$/, ''));
  const isAlone = own.length === 1 && !/client|^(?:resource|api|v\d)/i.test(owner) && !QUERY_STEP.test(owner);
  return isAlone
    ? [
        ...own,
        ...wordsIn(owner.replace(/\W+$/, '').replace(/^(?:get|list|find)_?/, '')).map((word) =>
          word.replace(/(?<![su])s$/, ''),
        ),
      ]
    : own;
}

function serviceHazard(call: LibraryCall, service: string): Hazard | undefined {
  const method = lastPart(call.name);
  // A class is only a description, unless it is one of the commands that AWS's client is then given.
  const isClass = /^[A-Z]/.test(method) && !method.endsWith('Command');
  const isCarrier = method === 'send' && call.args[0]?.name?.endsWith('Command()');
  const isOnAnswer =
    PLAIN_METHODS.has(method) ||
    (/^(?:update|remove|insert)$/.test(method) && call.name.includes('[]') && call.args.length > 0);
  const deed = isClass || isCarrier || isOnAnswer ? undefined : deedOf(wordsOfCall(call.name));
  if (!deed?.kind || (/^(?:create|set)$/.test(deed.action) && CLIENT_PARTS.has(deed.object.at(-1) ?? '')))
    return undefined;
  const target = option(call, 'to', 'channel', 'chat_id', 'Bucket', 'SecretId', 'repo_id')?.text;
  const text = sentenceOf(deed, service, target === UNKNOWN ? undefined : target);
  return { kind: deed.kind, text, subject: [call.name, target].filter(Boolean).join(' ') };
}

function mailHazard(call: LibraryCall): Hazard {
  const given = option(call, 'to', 'To', 'to_addrs') ?? call.args[lastPart(call.name) === 'sendmail' ? 1 : 0];
  const recipients = given?.fields ? [] : (given?.items ?? (given ? [given] : []));
  const to = recipients.map(({ text }) => text).join(', ') || UNKNOWN;
  return {
    kind: 'publishes',
    text: to === UNKNOWN ? 'Sends mail' : `Sends mail to ${to}`,
    subject: `mail ${to}`,
  };
}

export function serviceHazards(call: LibraryCall, disk: Disk): Hazard[] {
  const [origin, method] = [packageOf(call.name), lastPart(call.name)];
  if (MAILERS.has(origin)) return method.startsWith('send') ? [mailHazard(call)] : [];
  if (REMOTE_SHELLS.has(origin) && /^(?:exec|run|sudo|put|stor|delete|remove)/.test(method)) {
    const text = 'Runs a command or changes a file on another machine';
    return [{ kind: 'publishes', text, subject: `${call.name} ${UNKNOWN}` }];
  }
  if (origin === 'imaplib' && call.name.includes('()') && /^(?:expunge|delete)$/.test(method))
    return [{ kind: 'destroys', text: 'Deletes mail from a mailbox', subject: `${call.name} ${UNKNOWN}` }];
  const service = NO_SERVICE.test(call.name) ? undefined : SERVICES.get(origin);
  if (!service) {
    const text = `May send something with ${method}()`;
    return SENDS_ANYWHERE.test(method) ? [{ kind: 'publishes', text, subject: call.name }] : [];
  }
  // A client that is pointed at this machine speaks to an emulator, such as LocalStack.
  const endpoint = /^https?:\/\/[^/]+/.exec(call.receiver?.address ?? '')?.[0];
  const hazard = endpoint && isThisMachine(endpoint, disk) ? undefined : serviceHazard(call, service);
  return hazard ? [hazard] : [];
}
