import type { ConnectionField } from '@/lib/model/connection';

/** The part of OpenCode's manifest that only version 1 and Kilo need. */
export const FIELDS: ConnectionField[] = [
  {
    key: 'ports',
    label: 'Ports',
    hint: 'For several OpenCode 1 or Kilo terminals, each started with its own --port. Up to 16, such as 4096-4099, 5000.',
    default: '',
  },
  {
    key: 'username',
    label: 'User name',
    hint: 'Change it only if you set OPENCODE_SERVER_USERNAME or KILO_SERVER_USERNAME.',
    default: 'opencode',
    advanced: true,
  },
];
