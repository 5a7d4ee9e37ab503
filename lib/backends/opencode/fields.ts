// Reads JSON by the types that OpenCode publishes. The types name the fields, so that a renamed
// field fails `tsc`. They vouch for no value: each is still checked where it is read.
import { asArray, asRecord, type JsonRecord } from '@/lib/model/json';

declare const published: unique symbol;

/** Stands for an object of which the types say that it is a `Type`. */
interface Claimed<Type> {
  readonly [published]: Type;
}

type Unchecked<Type> = Claimed<Type> | string | number | boolean | null | undefined;
type KeyOf<Type> = Type extends unknown ? keyof Type : never;
type ValueAt<Type, Key> = Type extends unknown ? Type[Key & keyof Type] : never;

/** An object that may have any field of `Type`, or of any member of a union, with any value. */
export type Fields<Type> = { [Key in KeyOf<Type>]?: Unchecked<NonNullable<ValueAt<Type, Key>>> };

type ClaimOf<Value> = Value extends Claimed<infer Type> ? NonNullable<Type> : never;
type ItemOf<List> = List extends readonly (infer Item)[] ? Item : never;

/** Where the types leave a value open, as for a tool's metadata, any field may be read. */
type FieldsOr<Value, Type> = unknown extends Value | Type
  ? JsonRecord
  : string extends KeyOf<Type>
    ? JsonRecord
    : Fields<Type>;

/** Takes a reply or an event for one of the published types. */
export function claim<Type>(value: unknown): Fields<Type> {
  return asRecord(value) as Fields<Type>;
}

/** The fields of a nested object. Anything else has none. */
export function fieldsOf<Value>(value: Value): FieldsOr<Value, Extract<ClaimOf<Value>, object>> {
  return asRecord(value) as never;
}

/** The fields of each item of a nested list. */
export function itemsOf<Value>(value: Value): FieldsOr<Value, ItemOf<ClaimOf<Value>>>[] {
  return asArray(value).map(asRecord) as never;
}

/** For the entries of a schema: it may name only fields that the published type has. */
export type SchemaOf<Type> = Partial<Record<KeyOf<Type>, unknown>>;
