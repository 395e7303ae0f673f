import type { Pin } from '../mandates.ts';

export const pinText = ({ version, sha256 }: Pin): string => `v${version} sha256:${sha256.slice(0, 12)}`;
