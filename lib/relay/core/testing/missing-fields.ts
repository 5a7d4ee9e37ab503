// Compares a schema of ours with an agent's own type, at compile time.
import type { Asked } from '@/lib/cards/input-cards';

type NamedKeys<Of> = keyof { [Key in keyof Of as string extends Key ? never : Key]: 0 } & string;
export type FieldOf<Union, Key> = Union extends unknown ? Union[Key & keyof Union] : never;

/** The paths in `Ours` that no member of `Theirs` has, or has with another type. */
export type Missing<Ours, Theirs, Path extends string> = [Theirs] extends [never]
  ? Path
  : unknown extends Ours
    ? never
    : [Ours] extends [null]
      ? never
      : NonNullable<Ours> extends (infer Element)[]
        ? Missing<Element, Extract<Theirs, unknown[]>[number], `${Path}[]`>
        : NonNullable<Ours> extends object
          ? MissingFields<NonNullable<Ours>, NonNullable<Theirs>, Path>
          : [Extract<Theirs, NonNullable<Ours>> | Extract<NonNullable<Ours>, Theirs>] extends [
                never,
              ]
            ? Path
            : never;

type MissingFields<Ours, Theirs, Path extends string> = {
  [Key in NamedKeys<Ours>]: Missing<Ours[Key & keyof Ours], FieldOf<Theirs, Key>, `${Path}.${Key}`>;
}[NamedKeys<Ours>];

/** The compiler's message names each path that is missing. */
export type None<Paths extends never> = Paths;

type AskedOption = NonNullable<Asked['options']>[number];

/** The fields of a question that every agent has, and these further ones of it and of its options. */
export type QuestionWith<
  Field extends NamedKeys<Asked>,
  OptionField extends NamedKeys<AskedOption> = never,
> = Pick<Asked, 'question' | 'header' | Field> & {
  options: Pick<AskedOption, 'label' | 'description' | OptionField>[];
};
