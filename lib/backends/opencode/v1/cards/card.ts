import type { CardContent } from '@/lib/cards/action';
import { unknownCard } from '@/lib/cards/approval-card';
import { otherFields } from '@/lib/cards/details';
import { questionCard } from '@/lib/cards/input-cards';
import type { ReportedRequest } from '@/lib/engine/driver';
import { reportRequest } from '@/lib/engine/report';
import { asRecord } from '@/lib/model/json';
import type { AgentRequest } from '@/lib/model/request';
import { changesIn } from '../../cards/changes';
import { permissionContent } from '../../cards/permission';
import { itemsOf } from '../../fields';
import type { Call } from '../events/calls';
import type { AskFields } from '../published';
import type { Ask } from './ask';

/** Of both APIs. Any other key is shown. */
const KNOWN_KEYS = [
  ...['id', 'sessionID', 'tool', 'source', 'questions', 'metadata'],
  ...['permission', 'action', 'patterns', 'resources', 'always', 'save'],
];
/** These permissions say all without their call. */
const SELF_CONTAINED = /^(read|list|glob|grep|webfetch|websearch|skill|doom_loop)$/;

function questionContent(raw: AskFields): CardContent {
  const asked = itemsOf(raw.questions).map(
    ({ question, header, options, custom, multiple, ...rest }) => ({
      ...rest,
      question,
      header,
      options,
      custom,
      multiSelect: multiple,
    }),
  );
  try {
    return questionCard(asked, otherFields(raw, KNOWN_KEYS));
  } catch {
    return unknownCard(raw);
  }
}

/** The card, still without its choices, which depend on what else waits. */
export function cardOf({ raw, id = '', sessionId, ...wire }: Ask, known?: Call): AgentRequest {
  const { rule, directory, isInteractive: needsCard } = wire;
  const common = { id, sessionId, stepId: wire.call?.messageId, choices: [], needsCard, wire };
  if (wire.type === 'question') return { ...common, ...questionContent(raw) };
  if (!rule) return { ...common, ...unknownCard(raw) };

  const { name, patterns } = rule;
  const metadata = asRecord(raw.metadata);
  // Outside a git repository, paths are relative to the root of the file system.
  const subjects = patterns.map((path) => (`/${path}` === metadata.filepath ? `/${path}` : path));
  const changes = name === 'edit' ? changesIn(metadata, subjects) : [];
  const needsInput = changes.length === 0 && !SELF_CONTAINED.test(name);
  const call = needsInput && known?.input ? { name: known.tool, input: known.input } : undefined;
  const permission = { name, subjects, metadata, changes, directory, call };
  return {
    ...common,
    ...permissionContent(permission, otherFields(raw, KNOWN_KEYS)),
    ...(needsInput && wire.call && !call && { partial: true, wire: { ...wire, raw } }),
  };
}

export function report(ask: Ask, call: Call | undefined): ReportedRequest {
  const { id, sessionId } = ask;
  const kind = ask.type === 'question' ? 'question' : 'approval';
  if (id === undefined) return { sessionId, kind };
  return reportRequest({ id, sessionId, kind }, () => ({
    ...cardOf(ask, call),
    askedAt: call?.startedAt,
  }));
}
