// Compiles only if every field that the relay reads of a hook is in the types of Claude Code's SDK.
// `../wire.agents.test.ts` compiles this file.
import type { ElicitationHookInput, HookInput, PermissionUpdate } from 'claude-code-types/sdk';
import type * as Tools from 'claude-code-types/sdk-tools';
import type { GenericSchema, InferInput } from 'valibot';
import type { Missing, None, QuestionWith } from '../../core/testing/missing-fields';
import type { FormSchema } from '../cards';
import type { TOOLS } from '../cards/approval';
import type { GrantSchema } from '../cards/decisions';
import type { InputSchema } from '../hook-message';

interface TheirInputs {
  Bash: Tools.BashInput;
  Edit: Tools.FileEditInput;
  Write: Tools.FileWriteInput;
  NotebookEdit: Tools.NotebookEditInput;
  Read: Tools.FileReadInput;
  WebFetch: Tools.WebFetchInput;
}

type InputOf<Entries> = {
  [Key in keyof Entries]: Entries[Key] extends GenericSchema ? InferInput<Entries[Key]> : never;
};

type ToolInputs = {
  [Tool in keyof typeof TOOLS]: Missing<
    InputOf<(typeof TOOLS)[Tool]['entries']>,
    TheirInputs[Tool],
    Tool
  >;
}[keyof typeof TOOLS];

export type Checked = [
  None<Missing<InferInput<typeof InputSchema>, HookInput, 'hook'>>,
  None<Missing<InferInput<typeof FormSchema>, ElicitationHookInput, 'form'>>,
  None<Missing<InferInput<typeof GrantSchema>, PermissionUpdate, 'grant'>>,
  None<
    Missing<
      { questions: QuestionWith<'multiSelect', 'preview'>[] },
      Tools.AskUserQuestionInput,
      'question'
    >
  >,
  None<ToolInputs>,
];
