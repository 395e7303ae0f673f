import { z } from 'zod';
import type { SecretStore } from './secrets.ts';
import type { Verb } from './call.ts';
import type { CatalogSummary } from './catalog.ts';

const name = z.string().min(1).max(256);

export const appOfRole = z.strictObject({ toolkit: name, role: name });
export const connection = z.strictObject({ principal: name, provider: name });

export const webAddress = z.url({
  protocol: /^https?$/,
  error: 'It must be a web address, such as https://example.com',
});

export const newKey = z.strictObject({
  key: z.string().trim().min(1).max(1024),
  base_url: webAddress
    .refine(
      (url) => /^(https:|http:\/\/(127\.0\.0\.1|localhost|\[::1\])([:/]|$))/.test(url),
      'The key is sent there, so it must use https unless it is on this machine',
    )
    .optional(),
});

const settings = z.strictObject({
  timeout_seconds: z.number().min(1).max(300),
  verifier_host: z.string().regex(/^[\w.:-]+$/, 'It must be a host name or an IP address'),
  verifier_port: z.number().int().min(1).max(65535),
  verifier_public_url: webAddress.nullable(),
});

export const changedSettings = settings
  .partial()
  .refine(
    (changes) => Object.values(changes).some((value) => value !== undefined),
    'Name a setting to change',
  );

export type ArcadeSettings = z.output<typeof settings> & { base_url: string };

export interface KeyStatus {
  /** Here and below, `keychain` stands for whichever `store` the gate has. */
  source: 'environment' | 'keychain' | 'none';
  keychain: boolean;
  store?: SecretStore;
  baseUrl: string;
  /** Why the keychain could not be read. */
  problem?: string;
}

export interface ArcadeStatus {
  key: KeyStatus;
  settings: ArcadeSettings;
  verifierUrl: string;
  /** A sign-in is under way, or has just ended. */
  isVerifierOpen: boolean;
  sharedPrincipal?: string;
  catalog?: CatalogSummary;
  warnings: string[];
}

/** As much of a browser's request as the verifier reads. */
export const browserRequest = z.object({
  method: z.string(),
  url: z.string(),
  host: z.string().optional(),
  origin: z.string().optional(),
  cookie: z.string().optional(),
  form: z.string(),
});

/** A page, or else a redirect. */
export interface BrowserReply {
  status: number;
  html?: string;
  location?: string;
  cookie?: string;
}

export interface SignIn {
  roles: string[];
  apps: string[];
  principal: string;
  provider: string;
  scopes: string[];
  /** Absent when it is already connected. */
  link?: string;
}

export interface Removed {
  removed: number;
}

/** One or more of Arcade's toolkits, under the policy's name for them. */
export interface App {
  /** Lower case, as permissions name it. */
  name: string;
  /** As Arcade spells it. */
  title: string;
  /** Arcade's toolkits. */
  prefixes: string[];
}

export interface SignInStatus {
  /** `partial`: signed in, without every scope. `not_listed`: Arcade has no such toolkit. */
  state: 'connected' | 'partial' | 'missing' | 'no_sign_in' | 'not_listed' | 'unknown';
  providers: string[];
  /** Why the state is `unknown`. */
  problem?: string;
  /** Secrets that the role's tools need and the Arcade project lacks, as of the last sync. */
  missingSecrets?: string[];
}

export interface GridCell extends SignInStatus {
  app: string;
  verbs: Verb[];
  /** A consent is waiting in a browser. */
  pending: boolean;
}

export interface GridRow {
  name: string;
  principal: string;
  approval: 'card' | 'mandate';
  /** The toolkits that the role's permissions name. */
  granted: string[];
  cells: GridCell[];
}

/** A connection that no cell accounts for, as after a permission or a role was removed. */
export interface OtherSignIn {
  principal: string;
  provider: string;
  roles: string[];
}

/** Each role against each app. */
export interface Grid {
  apps: App[];
  /** Those that only a permission on `*` reaches, and that nobody has asked for yet. */
  otherApps: App[];
  lacksCatalog: boolean;
  roles: GridRow[];
  otherSignIns: OtherSignIn[];
}
