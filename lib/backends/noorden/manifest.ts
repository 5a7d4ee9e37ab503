import type { ConnectionField, Manifest } from '@/lib/model/connection';

const LIST = 'Separate several with commas.';

function advanced(
  key: string,
  label: string,
  value: string | boolean,
  hint?: string,
): ConnectionField {
  return { key, label, hint, default: value, advanced: true };
}

export const manifest: Manifest = {
  label: 'Noorden',
  keepsPath: true,
  secret: { label: 'API key', required: true },
  agents: [
    {
      name: 'Noorden',
      instruction: 'Have your server’s address and an API key at hand.',
      pairs: false,
    },
  ],
  notes: [
    {
      text: 'Noorden publishes its events but not its routes. The ones under Advanced are assumed: if the test names one that fails, correct it there.',
    },
  ],
  fields: [
    {
      key: 'agents',
      label: 'Agents to follow',
      hint: `Agent ids. With this and the next field empty, every session is followed. ${LIST}`,
      default: '',
    },
    {
      key: 'sessions',
      label: 'Sessions to follow',
      hint: `Session ids. These work without a session list too. ${LIST}`,
      default: '',
    },
    {
      key: 'alwaysTools',
      label: 'Tools always for people',
      hint: `Custom tools that get a card at once. Others get one after five seconds unanswered. ${LIST}`,
      default: '',
    },
    {
      key: 'neverTools',
      label: 'Tools never for people',
      hint: `Custom tools that only your own backend answers. ${LIST}`,
      default: '',
    },
    advanced('listRoute', 'Session list route', '/v1/sessions', 'Leave it empty if there is none.'),
    advanced(
      'historyRoute',
      'History route',
      '/v1/sessions/{id}/events?afterSeq={seq}',
      '{id} stands for the session, {seq} for the last event seen.',
    ),
    advanced('streamRoute', 'Stream route', '/v1/sessions/{id}/events/stream?afterSeq={seq}'),
    advanced('postRoute', 'Post route', '/v1/sessions/{id}/events'),
    advanced('wrapsEvents', 'Wrap a posted event in {"events": […]}', true),
    advanced('keyHeader', 'Header for the key', 'Authorization'),
    advanced('keyPrefix', 'Word before the key', 'Bearer', 'Leave it empty to send the key alone.'),
    advanced('allowWord', 'Decision that allows', 'allow'),
    advanced('denyWord', 'Decision that denies', 'deny'),
  ],
};
