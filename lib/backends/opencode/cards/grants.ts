import type { AgentRequest } from '@/lib/model/request';
import { matchesRule } from '../wildcard';

/** By permission: what a grant of `*` covers. Version 1 says `bash` where version 2 says `shell`. */
const EVERYTHING = new Map([
  ['bash', 'every command'],
  ['shell', 'every command'],
  ['edit', 'every change to every file'],
  ['read', 'reading every file, secret ones too,'],
  ['webfetch', 'fetching every web address'],
]);

/** What "always" would allow, to follow "Allows ". */
export function describeGrant(permission: string, patterns: string[]): string {
  const what = patterns.includes('*')
    ? (EVERYTHING.get(permission) ?? `every use of ${permission}`)
    : [...new Set(patterns)].map((pattern) => `“${pattern}”`).join(', ');
  return permission === 'external_directory'
    ? `every tool, writing ones too, to reach ${what}`
    : what;
}

/** One match is enough: rules saved earlier, which we cannot see, may cover the other subjects. */
export function mayRelease(patterns: string[], subjects: string[]): boolean {
  return subjects.some((subject) => patterns.some((pattern) => matchesRule(subject, pattern)));
}

/** For a choice's `alsoSettles`. */
export function idsOf(requests: AgentRequest[]): string[] | undefined {
  return requests.length > 0 ? requests.map(({ id }) => id) : undefined;
}
