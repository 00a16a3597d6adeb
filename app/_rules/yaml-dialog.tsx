import { useMutation, useQuery } from '@tanstack/react-query';
import { trpc } from '../_data/trpc';
import { Button } from '../_ui/button';
import { Dialog, DialogActions } from '../_ui/dialog';
import { Field, Form, Textarea } from '../_ui/form';
import { FormError } from '../_ui/notice';
import { Loaded } from '../_ui/states';
import { ReviewChange } from './review-change';

/** Edits all the rules at once, starting from `preset` or else from what is in force. */
export function YamlDialog({ preset, onClose }: { preset?: string; onClose(): void }) {
  const current = useQuery(trpc.rules.export.queryOptions(undefined, { gcTime: 0 }));
  const preview = useMutation(trpc.rules.preview.mutationOptions());
  const apply = useMutation(trpc.rules.import.mutationOptions({ onSuccess: onClose }));
  return (
    <Dialog
      wide
      title="Rules as YAML"
      description="Saving replaces all rules. Operators’ grants stay."
      onClose={onClose}
    >
      <Loaded query={current}>
        {({ yaml }) => (
          <Form hidden={preview.isSuccess} onSubmit={(field) => preview.mutate({ yaml: field('yaml') })}>
            <Field label="Rules">
              <Textarea
                name="yaml"
                rows={16}
                defaultValue={preset ?? yaml}
                spellCheck={false}
                wrap="off"
                className="font-mono text-xs"
              />
            </Field>
            <FormError error={preview.error} />
            <DialogActions>
              <Button type="submit" variant="primary" busy={preview.isPending}>
                Preview
              </Button>
            </DialogActions>
          </Form>
        )}
      </Loaded>
      {preview.isSuccess && (
        <ReviewChange
          preview={preview.data}
          saving={apply}
          onBack={preview.reset}
          onSave={() => apply.mutate({ yaml: preview.variables.yaml ?? '' })}
        />
      )}
    </Dialog>
  );
}
