// The types of OpenCode 2's own client, as the driver reads them.
import type * as Sdk from '@opencode/client';
import type { Fields } from '../fields';

export type { Sdk };

export type EventType = Sdk.V2Event['type'];

/** The `data` of an event of any of these types. */
export type Data<Type extends EventType> = Fields<Extract<Sdk.V2Event, { type: Type }>['data']>;

export type PermissionFields = Fields<Sdk.PermissionRequest>;
export type FormFields = Fields<Sdk.FormInfo>;
